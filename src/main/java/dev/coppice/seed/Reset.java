package dev.coppice.seed;

import dev.coppice.access.Access;
import dev.coppice.bucket.BucketCheckpoint;
import dev.coppice.common.CoppiceException;
import dev.coppice.common.DataDirectory;
import dev.coppice.common.Progress;
import dev.coppice.execution.load.Uploads;
import dev.coppice.execution.read.ReadSessions;
import dev.coppice.execution.result.Results;
import dev.coppice.execution.stream.StreamingInserts;
import dev.coppice.job.JobRunner;
import dev.coppice.metadata.User;
import dev.coppice.session.Sessions;
import org.jspecify.annotations.Nullable;

/** Returns an ephemeral server to the state in which it became ready. Accounts and the console's own items stay. */
public final class Reset {
    private final Sessions sessions;
    private final JobRunner jobs;
    private final Results results;
    private final ReadSessions reads;
    private final Uploads uploads;
    private final StreamingInserts inserts;
    private volatile @Nullable Checkpoint checkpoint;

    private record Checkpoint(Runnable rewindCatalog, BucketCheckpoint buckets) {}

    public Reset(
            Sessions sessions,
            JobRunner jobs,
            Results results,
            ReadSessions reads,
            Uploads uploads,
            StreamingInserts inserts) {
        this.sessions = sessions;
        this.jobs = jobs;
        this.results = results;
        this.reads = reads;
        this.uploads = uploads;
        this.inserts = inserts;
    }

    /** Takes the present for the state to return to, once the sample has its rows. Until then a reset is refused. */
    public void remember(DataDirectory directory, Progress progress) {
        sessions.pending().awaitAll(progress);
        checkpoint = new Checkpoint(sessions.catalog().checkpoint(), new BucketCheckpoint(directory));
    }

    public void run(User user) {
        new Access(user, sessions.catalog().snapshot()).checkAdmin("reset the server");
        Checkpoint seeded = checkpoint;
        if (seeded == null) {
            throw CoppiceException.invalid(
                    "This server keeps its data, so it cannot be reset. For tests, start one with --coppice.ephemeral.");
        }
        jobs.reset(() -> {
            // First, so that the sessions have no temporary tables left to drop.
            inserts.reset(seeded.rewindCatalog);
            sessions.clients().endAll();
            // The cache goes with them. It must, as tables' versions are now used again.
            results.clear();
            reads.clear();
            uploads.forgetAll();
            seeded.buckets.restore();
        });
    }
}
