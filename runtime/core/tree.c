/* The ordered set, as a treap. A node's priority is a hash of its key and tie, so the depth is
 * logarithmic whatever the order of insertion. */
#include "core/tree.h"

static uint64_t priority(const Node *node) {
    uint64_t hash = node->key + node->tie * UINT64_C(0x9e3779b97f4a7c15);
    hash = (hash ^ (hash >> 30)) * UINT64_C(0xbf58476d1ce4e5b9);
    return (hash ^ (hash >> 27)) * UINT64_C(0x94d049bb133111eb);
}

static bool precedes(const Node *first, const Node *second) {
    return first->key != second->key ? first->key < second->key : first->tie < second->tie;
}

void tree_insert(Tree *tree, Node *node, uintptr_t key, uintptr_t tie) {
    node->key = key;
    node->tie = tie;
    const uint64_t own = priority(node);
    Node **link = &tree->root;
    while (*link && priority(*link) > own)
        link = precedes(node, *link) ? &(*link)->left : &(*link)->right;

    /* The subtree that it displaces is split into its two children. */
    Node *rest = *link;
    Node **left = &node->left;
    Node **right = &node->right;
    while (rest) {
        if (precedes(rest, node)) {
            *left = rest;
            left = &rest->right;
            rest = rest->right;
        } else {
            *right = rest;
            right = &rest->left;
            rest = rest->left;
        }
    }
    *left = NULL;
    *right = NULL;
    *link = node;
}

void tree_remove(Tree *tree, const Node *node) {
    Node **link = &tree->root;
    while (*link != node)
        link = precedes(node, *link) ? &(*link)->left : &(*link)->right;
    Node *left = node->left;
    Node *right = node->right;
    while (left && right) {
        if (priority(left) > priority(right)) {
            *link = left;
            link = &left->right;
            left = left->right;
        } else {
            *link = right;
            link = &right->left;
            right = right->left;
        }
    }
    *link = left ? left : right;
}

Node *tree_next(const Tree *tree, const Node *node) {
    Node *best = NULL;
    for (Node *other = tree->root; other;) {
        const bool follows = precedes(node, other);
        if (follows)
            best = other;
        other = follows ? other->left : other->right;
    }
    return best;
}

Node *tree_ceiling(const Tree *tree, uintptr_t key) {
    Node *best = NULL;
    for (Node *node = tree->root; node; node = node->key >= key ? node->left : node->right)
        if (node->key >= key)
            best = node;
    return best;
}
