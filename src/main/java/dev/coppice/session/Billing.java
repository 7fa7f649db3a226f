package dev.coppice.session;

import dev.coppice.common.CoppiceException;
import dev.coppice.common.Reason;
import dev.coppice.history.Figures;

/** Adds up the bytes that a job bills, and refuses a statement that would take it past a limit. */
public final class Billing {
    private long jobLimit = Long.MAX_VALUE;
    private long statementLimit = Long.MAX_VALUE;
    private long billed;
    private long billedBeforeStatement;

    /** The job fails rather than bill more than this, over all its statements. */
    public void limitJob(long bytes) {
        jobLimit = bytes;
    }

    /** Limits the bytes billed from now on, for the statement of a script that starts. */
    public void limitStatement(long bytes) {
        statementLimit = bytes;
        billedBeforeStatement = billed;
    }

    /** Call it with a statement's estimate, before running the statement. */
    public void charge(Figures estimate) {
        long total = billed + estimate.bytesBilled();
        check("Query exceeded limit for bytes billed", jobLimit, total);
        check("A statement exceeded its statementByteBudget", statementLimit, total - billedBeforeStatement);
        billed = total;
    }

    private static void check(String complaint, long limit, long required) {
        if (required > limit) {
            throw new CoppiceException(
                    Reason.BYTES_BILLED_LIMIT_EXCEEDED,
                    complaint + ": " + limit + ". " + required + " or higher required.");
        }
    }
}
