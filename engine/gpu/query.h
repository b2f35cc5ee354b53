// Occlusion queries tell whether some draws have left any fragment, and timer queries how long they took on the card.
#pragma once
#include <stdbool.h>

// Zeroed, it is ready. It serves as one kind only.
typedef struct PwQuery {
    unsigned name;
} PwQuery;

void pw_query_free(PwQuery *query);

// Watches the draws between the two calls. One query at a time can.
void pw_query_begin(PwQuery *query);
void pw_query_end(void);
// Waits until those are drawn.
bool pw_query_passed(const PwQuery *query);

// Conditional rendering: the card skips the draws between the two calls unless the query has passed, and the CPU need
// not wait to know.
void pw_condition_begin(const PwQuery *query);
void pw_condition_end(void);

// Times the draws between the two calls, and sends them on their way. One query at a time can.
void pw_timer_begin(PwQuery *query);
void pw_timer_end(void);
// False, at once, while they are still being drawn.
bool pw_timer_poll(const PwQuery *query, double *seconds);
