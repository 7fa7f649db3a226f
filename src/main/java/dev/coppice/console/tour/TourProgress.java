package dev.coppice.console.tour;

import dev.coppice.advisor.QueryComparisons;
import dev.coppice.catalog.snapshot.Snapshot;
import dev.coppice.common.id.DatasetId;
import dev.coppice.common.id.ProjectId;
import dev.coppice.common.id.TableId;
import dev.coppice.console.TableKind;
import dev.coppice.history.JobRecord;
import java.util.List;
import java.util.Optional;

/**
 * The evidence for the tour's ticks. Nothing is stored: a step is done when its table exists, or its query has run.
 *
 * @param jobs the user's recent ones, newest first
 */
record TourProgress(Snapshot catalog, ProjectId project, List<JobRecord> jobs) {

    boolean hasDataset() {
        return catalog.exists(dataset());
    }

    boolean hasTable(String name, TableKind kind) {
        return catalog.findTable(dataset().table(name))
                .filter(table -> TableKind.of(table) == kind && table.files().rows() > 0)
                .isPresent();
    }

    /** Since the table was made. */
    Optional<JobRecord> lastQueryOf(String name) {
        return catalog.findTable(dataset().table(name))
                .flatMap(table ->
                        lastQueryOf(table.id()).filter(job -> !job.created().isBefore(table.created())));
    }

    Optional<JobRecord> lastQueryOf(TableId table) {
        return jobs.stream()
                .filter(job -> job.report().statementType().equals("SELECT")
                        && !job.report().cacheHit())
                .filter(job ->
                        job.failure() == null && job.report().referencedTables().contains(table))
                .findFirst();
    }

    boolean hasCompared() {
        return hasDataset()
                && jobs.stream()
                        .anyMatch(job -> job.submission().labels().containsKey(QueryComparisons.LABEL)
                                && job.report().referencedTables().stream()
                                        .anyMatch(table -> table.datasetId().equals(dataset())));
    }

    private DatasetId dataset() {
        return project.dataset(TourStep.DATASET);
    }
}
