/* Reading draw records. The one here is in version 1 of the format, and must always replay. */
#include "run/mali/replay.h"
#include "support/unit.h"

/* The GP copies attribute 0 to the position and attribute 1 to a varying, at which the PP samples
 * a texture of two texels. A point covers the window's middle. Quotes are written as '. */
static const char record[] =
    "{'name':'two texels','version':1,'size':[4,4],'programs':[{"
    "'gp':{'code':'b00b0ec2 43802ac1 40034400 000ad508 b00b0ec2 47802ac1 c4034400 000ad508',"
    "'prefetch':1,'outputs':['position','f32x2']},"
    "'pp':{'code':'000011e6 3f003c20 00000000 39001000 00000e4e 000007cf',"
    "'first':6,'stack':0,'color':0}}],"
    "'textures':[{'target':'2d','min':'nearest','mag':'nearest','mip':'none',"
    "'wrap':['edge','edge'],'levels':[{'size':[2,1,1],'rgba':'ff0000ff00ff00ff'}]}],"
    "'steps':[{'op':'draw','program':0,'primitive':'points','point_size':2,"
    "'vertices':[[[2,2,0.5,1],[0.75,0.5,null,null]]],'gp_uniforms':[],'samplers':[0]},"
    "{'op':'probe','rect':[1,1,2,2],'color':[0,1,0],'tolerance':[0.01,0.01,0.01]}]}";

/* Replays the record with one piece of it replaced. A null reason stands for a pass. */
static void expect(const char *piece, const char *replacement, const char *reason)
{
    context ctx;
    context_init(&ctx);
    const char *place = strstr(record, piece);
    assert_non_null(place);
    char *line = arena_printf(&ctx.memory, "%.*s%s%s", (int)(place - record), record, replacement,
                              place + strlen(piece));
    for (char *quote = strchr(line, '\''); quote; quote = strchr(quote, '\''))
        *quote = '"';

    replay_result result = mali_replay(&ctx, line, strlen(line), (mali_options){0});
    assert_int_equal(result.passes, reason == NULL);
    if (reason && !strstr(result.reason, reason))
        fail_msg("%s", result.reason);
    context_free(&ctx);
}

static void probes_judge_what_is_drawn(void **state)
{
    (void)state;
    expect("", "", NULL);
    expect("0.75", "0.25", "expected (0, 1, 0) but observed (1, 0, 0)");
    expect("00ff00ff'", "00000000','exact':[[1,0,0,1],[0,1,0,1]]", NULL);
    expect("[1,1,2,2]", "[0,1,2,2]", "observed (nan");
    expect("[1,1,2,2]", "[3,3,2,2]", "outside");
}

static void what_is_undefined_is_a_fault(void **state)
{
    (void)state;
    expect("0.75", "null", "never written");
    expect("f32x2", "f32x1", "never written");
    expect("[2,2,0.5,1]", "[2,2,null,1]", "position was never written");
    expect("'samplers':[0]", "'samplers':[null]", "no texture");
    expect("'point_size':2", "'depth_test':'less'", "never cleared");
}

static void malformed_records_name_their_key(void **state)
{
    (void)state;
    expect("{'name'", "{name", "not JSON");
    expect("'version':1", "'version':2", "\"version\"");
    expect("[4,4]", "[4,0]", "\"size\"");
    expect("'program':0", "'program':1", "\"program\"");
    expect("points", "patches", "\"primitive\" must be one of points, lines");
    expect("00ff00ff'", "'", "\"rgba\"");
    expect("'code':'", "'code':'12 ", "\"code\"");
    expect("'first':6", "'first':5", "declared length");
    expect("'op':'probe'", "'op':'clear'", "\"color\"");
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(probes_judge_what_is_drawn),
        cmocka_unit_test(what_is_undefined_is_a_fault),
        cmocka_unit_test(malformed_records_name_their_key),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
