#include "gpu/query.h"

#include "gpu/counts.h"

#include <glad/gl.h>

void pw_query_free(PwQuery *query) {
    if (query->name) glDeleteQueries(1, &query->name);
    query->name = 0;
}

void pw_query_begin(PwQuery *query) {
    if (!query->name) glGenQueries(1, &query->name);
    glBeginQuery(GL_SAMPLES_PASSED, query->name);
}

void pw_query_end(void) { glEndQuery(GL_SAMPLES_PASSED); }

bool pw_query_passed(const PwQuery *query) {
    GLuint samples = 0;
    pw_gl_counts.waits++;
    glGetQueryObjectuiv(query->name, GL_QUERY_RESULT, &samples);
    return samples;
}

void pw_condition_begin(const PwQuery *query) { glBeginConditionalRender(query->name, GL_QUERY_WAIT); }
void pw_condition_end(void) { glEndConditionalRender(); }
