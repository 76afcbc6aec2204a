/* Bad TGSI and ARB assembly gets an error at its place. */
#include "api/pipeline.h"
#include "support/unit.h"

#define HEAD "FRAG\nDCL IN[0], GENERIC[0], PERSPECTIVE\nDCL OUT[0], COLOR\nDCL TEMP[0]\n"

static void check(context *ctx, void *data)
{
    pipeline_job job = {0};
    VEC_PUSH(&ctx->memory, &job.inputs, *(pipeline_input *)data);
    pipeline_check(ctx, &job);
}

/* `expected` is a part of "line:column: error: message", or null for no error. */
static void expect(language written_in, const char *text, const char *expected)
{
    pipeline_input input = {
        .path = "t", .bytes = text, .size = strlen(text), .language = written_in};
    assert_outcome(check, &input, expected);
}

static void expect_tgsi(const char *text, const char *expected)
{
    expect(LANGUAGE_TGSI, text, expected);
}

static void tgsi_is_read_as_people_save_it(void **state)
{
    (void)state;
    expect_tgsi("\xef\xbb\xbf"
                "frag\r\ndcl out[0], color\r\nimm flt32 {0x3f800000, 1, -2e3, inf}\r\nmov_sat "
                "out[0], imm[0]\r\nend",
                NULL);
    expect_tgsi(
        HEAD
        "DCL CONST[0..1]\nSUB TEMP[0], CONST[1], IN[0]\nDPH OUT[0], TEMP[0], -|IN[0].wzyx|\nEND\n",
        NULL);
}

static void tgsi_must_nest(void **state)
{
    (void)state;
    expect_tgsi(HEAD "  0: ELSE\nEND\n", "5:6: error: ELSE has no IF before it");
    expect_tgsi(HEAD "IF IN[0]\nELSE\nELSE\nENDIF\nEND\n",
                "7:1: error: ELSE does not match the open ELSE");
    expect_tgsi(HEAD "BGNLOOP\nENDIF\nEND\n", "6:1: error: ENDIF does not match the open BGNLOOP");
    expect_tgsi(HEAD "ENDLOOP\nEND\n", "5:1: error: ENDLOOP has no BGNLOOP");
    expect_tgsi(HEAD "UIF IN[0]\nEND\n", "5:1: error: this UIF is never closed");
    expect_tgsi(HEAD "IF IN[0]\nBRK\nENDIF\nEND\n", "6:1: error: BRK is outside any loop");
    expect_tgsi(HEAD "SWITCH IN[0]\nDEFAULT\nCONT\nENDSWITCH\nEND\n",
                "7:1: error: CONT is outside any loop");
    expect_tgsi(HEAD "MOV OUT[0], IN[0]\n", "ends without END");
}

static void tgsi_calls_must_lead_to_subroutines(void **state)
{
    (void)state;
    expect_tgsi(HEAD "CAL :2\nEND\nBGNSUB\nRET\nENDSUB\n", NULL);
    expect_tgsi(HEAD "CAL :1\nEND\n", "5:1: error: instruction 1 is not a BGNSUB");
    expect_tgsi(HEAD "END\nBGNSUB\nCAL :4\nENDSUB\nBGNSUB\nCAL :1\nENDSUB\n",
                "10:1: error: this CAL is recursive");
}

static void tgsi_operands_must_exist(void **state)
{
    (void)state;
    expect_tgsi(HEAD "MOV OUT[0], TEMP[1]\nEND\n", "5:1: error: TEMP[1] is not declared");
    expect_tgsi(HEAD "MOV OUT[0], IMM[0]\nEND\n", "IMM[0] is not declared");
    expect_tgsi(HEAD "MOV OUT[0], TEMP[ADDR[0].x](3)\nEND\n", "no declaration for this index");
    expect_tgsi(HEAD "MOV IN[0], TEMP[0]\nEND\n", "IN cannot be written");
    expect_tgsi(HEAD "MOV OUT[0], IN[0].x\nEND\n",
                "5:19: error: expected a swizzle of four letters");
    expect_tgsi(HEAD "MOV OUT[0].yx, IN[0]\nEND\n", "5:12: error: the letters of a write mask");
    expect_tgsi(HEAD "DADD TEMP[0].x, IN[0], IN[0]\nEND\n", "a 64-bit result needs the mask");
    expect_tgsi(HEAD "SAMPLE_B TEMP[0]\nEND\n", "5:1: error: expected an opcode");
    expect_tgsi(HEAD "DCL TEMP[1..99999]\nEND\n", "can be at most 32767");
}

static void arb_errors_have_places(void **state)
{
    (void)state;
    expect(LANGUAGE_ARB_FRAGMENT,
           "!!ARBfp1.0\r\n# caf\xe9\r\nMOV_SAT result.color, -fragment.color.a;\r\nEND", NULL);
    expect(LANGUAGE_ARB_FRAGMENT, "!!ARBvp1.0\nEND\n",
           "1:1: error: a fragment program must start with !!ARBfp1.0");
    expect(LANGUAGE_ARB_VERTEX, "!!ARBvp1.0\nMOV result.color, r;\nEND\n",
           "2:19: error: 'r' is not declared");
    expect(LANGUAGE_ARB_VERTEX, "!!ARBvp1.0\nMOV result.color, vertex.color.xy;\nEND\n",
           "2:31: error: the swizzle must have one channel or four");
    expect(LANGUAGE_ARB_VERTEX, "!!ARBvp1.0\nTEMP t;\n", "but the text ends");
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(tgsi_is_read_as_people_save_it),
        cmocka_unit_test(tgsi_must_nest),
        cmocka_unit_test(tgsi_calls_must_lead_to_subroutines),
        cmocka_unit_test(tgsi_operands_must_exist),
        cmocka_unit_test(arb_errors_have_places),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
