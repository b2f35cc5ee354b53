#include "gpu/query.h"

#include "gpu/counts.h"

#include <glad/gl.h>

void pw_query_free(PwQuery *query) {
    if (query->name) glDeleteQueries(1, &query->name);
    query->name = 0;
}

static void begin(PwQuery *query, GLenum kind) {
    if (!query->name) glGenQueries(1, &query->name);
    glBeginQuery(kind, query->name);
}

void pw_query_begin(PwQuery *query) { begin(query, GL_SAMPLES_PASSED); }
void pw_query_end(void) { glEndQuery(GL_SAMPLES_PASSED); }

bool pw_query_passed(const PwQuery *query) {
    GLuint samples = 0;
    pw_gl_counts.waits++;
    glGetQueryObjectuiv(query->name, GL_QUERY_RESULT, &samples);
    return samples;
}

void pw_condition_begin(const PwQuery *query) { glBeginConditionalRender(query->name, GL_QUERY_WAIT); }
void pw_condition_end(void) { glEndConditionalRender(); }

void pw_timer_begin(PwQuery *query) { begin(query, GL_TIME_ELAPSED); }

void pw_timer_end(void) {
    glEndQuery(GL_TIME_ELAPSED);
    glFlush();
}

bool pw_timer_poll(const PwQuery *query, double *seconds) {
    GLuint available = GL_TRUE;
    GLuint64 nanoseconds = 0;
    glGetQueryObjectuiv(query->name, GL_QUERY_RESULT_AVAILABLE, &available);
    if (available) glGetQueryObjectui64v(query->name, GL_QUERY_RESULT, &nanoseconds);
    *seconds = (double)nanoseconds * 1e-9;
    return available;
}
