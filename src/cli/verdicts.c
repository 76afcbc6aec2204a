#include "cli/verdicts.h"

bool report_verdict(verdict_tally *tally, FILE *out, verdict outcome, const char *name,
                    const char *reason)
{
    tally->counts[outcome]++;
    fprintf(out, "%s %s%s%.*s\n", verdict_name(outcome), name, *reason ? " " : "",
            (int)strcspn(reason, "\n"), reason);
    return outcome != VERDICT_FAIL;
}

exit_status report_tally(const verdict_tally *tally)
{
    size_t failed = tally->counts[VERDICT_FAIL];
    printf("%zu passed, %zu failed, %zu skipped\n", (size_t)tally->counts[VERDICT_PASS], failed,
           (size_t)tally->counts[VERDICT_SKIP]);
    return failed == 0 ? STATUS_SUCCESS : STATUS_BAD_INPUT;
}
