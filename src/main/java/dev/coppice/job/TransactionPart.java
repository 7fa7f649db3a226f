package dev.coppice.job;

import dev.coppice.common.id.RoutineId;
import dev.coppice.execution.result.Outcome;
import dev.coppice.history.Effect;
import dev.coppice.history.JobId;
import dev.coppice.history.JobRecord;
import dev.coppice.session.Session;
import dev.coppice.session.Transaction;
import java.util.function.BiConsumer;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/** Finds the transaction that one job was part of, for its record. */
final class TransactionPart {
    private @Nullable Transaction atStart;
    private @Nullable Transaction atEnd;

    Outcome watch(Session session, Supplier<Outcome> work) {
        atStart = session.transactions().current().orElse(null);
        try {
            return work.get();
        } finally {
            atEnd = session.transactions().current().orElse(null);
        }
    }

    /** As in BigQuery, a script is no part of a transaction that it begins. */
    JobRecord mark(JobRecord job) {
        Transaction transaction = atStart != null || job.childJobs() > 0 ? atStart : atEnd;
        if (transaction == null) {
            return job;
        }
        JobRecord marked = job.inTransaction(transaction.id());
        return awaitsCommit(job) ? marked.within(Effect.TransactionState.OPEN) : marked;
    }

    /** If the job changed something in the transaction, this reports what becomes of that. */
    void follow(JobRecord job, BiConsumer<JobId, Effect.TransactionState> listener) {
        JobId id = job.id();
        if (atEnd != null && awaitsCommit(job)) {
            atEnd.whenEnded(state -> listener.accept(id, state));
        }
    }

    /** Temporary functions outlast a rollback. */
    private static boolean awaitsCommit(JobRecord job) {
        Effect effect = job.report().effect();
        return effect != null && !(effect.target() instanceof RoutineId);
    }
}
