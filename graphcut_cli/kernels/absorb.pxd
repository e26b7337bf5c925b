# The absorber's fields and steps, for the kernels that extend it.

cdef class Absorber:
    cdef const int[::1] start, neighbor, reverse, order
    cdef double[::1] residual
    cdef int absorbed  # how many of the order
    cdef int[::1] level  # 0 if not reached, -1 if absorbed
    cdef int[::1] queue, current, path
    cdef int reached
    cdef long long work  # arcs searched so far
    cdef long long allowance  # of that work, how much is not counted as effort
    cdef long long pause  # the work at which this round ends
    # The next node's flow, which can take several rounds.
    cdef double flow
    cdef long long breadth  # the least nodes in a search; 0 until the flow is begun
    cdef double share  # `narrow`, as a share of the flow that is missing
    cdef double narrow  # arcs with no more room than this are passed over

    cdef int _next_node(self) noexcept nogil
    cdef void _end_turn(self) noexcept nogil
    cdef bint _fill(self, double bound) noexcept nogil
    cdef double _send_in_two_steps(self, int root, double bound) noexcept nogil
    cdef bint _search(self, int root, double need, long long breadth) noexcept nogil
    cdef double _send(self, int root, double flow, double bound) noexcept nogil
