/* What the interfaces of openacc_lib.h bind to. Users' objects hold these names, so none of them
 * changes. A result of type int32_t is a logical. */
#ifndef GANGWAY_FORTRAN_ROUTINES_H
#define GANGWAY_FORTRAN_ROUTINES_H

#include "fortran/arguments.h"

#pragma GCC visibility push(default)

int gangway_f_get_num_devices(Argument type);
int gangway_f_get_device_num(Argument type);
void gangway_f_set_device_type(Argument type);
void gangway_f_init(Argument type);
void gangway_f_shutdown(Argument type);
void gangway_f_set_num(Argument number, Argument type);
void gangway_f_init_num(Argument number, Argument type);
void gangway_f_stop_num(Argument number, Argument type);
size_t gangway_f_size(Argument number, Argument type, Argument property);
void gangway_f_str(Argument number, Argument type, Argument property, Argument string);

int32_t gangway_f_test(Argument queue, Argument device);
int32_t gangway_f_test_all(Argument device);
void gangway_f_wait(Argument queue, Argument device);
void gangway_f_wait_all(Argument device);
void gangway_f_join(Argument queue, Argument async, Argument device);
void gangway_f_join_all(Argument async, Argument device);
int gangway_f_any(Argument count, Argument queues, Argument device);
void gangway_f_set_default_async(Argument async);
intptr_t gangway_f_get_stream(Argument async);
void gangway_f_set_stream(Argument async, Argument stream);

typedef void DataRoutine(Argument data, Argument bytes);
DataRoutine gangway_f_in, gangway_f_new, gangway_f_out, gangway_f_outf, gangway_f_del,
    gangway_f_delf, gangway_f_push, gangway_f_pull;

typedef void AsyncRoutine(Argument data, Argument bytes, Argument async);
AsyncRoutine gangway_f_in_q, gangway_f_new_q, gangway_f_out_q, gangway_f_outf_q, gangway_f_del_q,
    gangway_f_delf_q, gangway_f_push_q, gangway_f_pull_q;

int32_t gangway_f_is_present(Argument data, Argument bytes);
void gangway_f_attach(Argument pointer, Argument async);

void *gangway_f_malloc(Argument bytes);
void *gangway_f_deviceptr(Argument data);
void gangway_f_map(Argument data, void *device, Argument bytes);
void gangway_f_unmap(Argument data);
void gangway_f_put(void *to, Argument from, Argument bytes, Argument async);
void gangway_f_get(Argument to, void *from, Argument bytes, Argument async);
void gangway_f_copy(void *to, void *from, Argument bytes, Argument async);
void gangway_f_d2d(Argument to, Argument from, Argument bytes, Argument to_device,
                   Argument from_device, Argument async);

#pragma GCC visibility pop

#endif
