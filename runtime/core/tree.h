/* An ordered set whose nodes are embedded in their owners. Nodes are ordered by key, then by tie,
 * and no two in one tree have both the same. */
#ifndef GANGWAY_CORE_TREE_H
#define GANGWAY_CORE_TREE_H

#include "core/public.h"

typedef struct Node {
    uintptr_t key, tie;
    struct Node *left, *right;
} Node;

typedef struct {
    Node *root;
} Tree;

void tree_insert(Tree *tree, Node *node, uintptr_t key, uintptr_t tie);
void tree_remove(Tree *tree, const Node *node);

/* The node that follows this one, or null. */
Node *tree_next(const Tree *tree, const Node *node);

/* The first node whose key is at least this, or null. */
Node *tree_ceiling(const Tree *tree, uintptr_t key);

/* The last node whose key is at most this, or null. */
static inline Node *tree_floor(const Tree *tree, uintptr_t key) {
    Node *best = NULL;
    for (Node *node = tree->root; node; node = node->key <= key ? node->right : node->left)
        if (node->key <= key)
            best = node;
    return best;
}

/* The last node with just this key, or null. */
static inline Node *tree_find(const Tree *tree, uintptr_t key) {
    Node *node = tree_floor(tree, key);
    return node && node->key == key ? node : NULL;
}

static inline void *node_owner(Node *node, size_t offset) {
    return node ? (char *)node - offset : NULL;
}

/* The structure that holds this node as the member; null for null. */
#define OWNER_OF(node, Type, member) ((Type *)node_owner(node, offsetof(Type, member)))

#endif
