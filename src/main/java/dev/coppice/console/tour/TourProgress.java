package dev.coppice.console.tour;

import dev.coppice.advisor.QueryComparisons;
import dev.coppice.catalog.snapshot.Snapshot;
import dev.coppice.common.id.DatasetId;
import dev.coppice.common.id.ProjectId;
import dev.coppice.common.id.ResourceId;
import dev.coppice.common.id.TableId;
import dev.coppice.history.Effect;
import dev.coppice.history.JobRecord;
import dev.coppice.sql.editor.NormalizedSql;
import java.time.Instant;
import java.util.List;

/**
 * The evidence for the tour's ticks. Nothing is stored: a step is done once its own statement has run, for as long as
 * what that made or read is still there.
 *
 * @param jobs the user's recent ones, newest first
 */
record TourProgress(Snapshot catalog, ProjectId project, List<JobRecord> jobs) {

    /** Newest first. */
    List<JobRecord> runsOf(TourStep step) {
        ResourceId subject = step.subject().apply(project);
        if (!catalog.exists(subject)) {
            return List.of();
        }
        Instant made = subject instanceof TableId table
                ? catalog.table(table).created()
                : catalog.dataset((DatasetId) subject).created();
        String wording = wordingOf(step.sql());
        return jobs.stream()
                .filter(job -> job.failure() == null
                        && job.ended() != null
                        && !job.ended().isBefore(made))
                .filter(job -> touches(job, subject))
                .filter(job -> wordingOf(job.submission().text()).equals(wording))
                .toList();
    }

    boolean hasCompared() {
        return TourStep.ALL.stream()
                .filter(TourStep::isCompared)
                .allMatch(step -> runsOf(step).stream()
                        .anyMatch(job -> job.submission().labels().containsKey(QueryComparisons.LABEL)));
    }

    private static boolean touches(JobRecord job, ResourceId subject) {
        Effect effect = job.report().effect();
        return job.report().referencedTables().stream().anyMatch(subject::equals)
                || (effect != null && effect.target().equals(subject));
    }

    /** A name may have the project before it. */
    private String wordingOf(String sql) {
        return NormalizedSql.of(sql).replace(project.dataset(TourStep.DATASET).toString(), TourStep.DATASET);
    }
}
