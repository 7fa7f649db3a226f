package dev.coppice.console.job;

import dev.coppice.common.Names;
import dev.coppice.history.JobRecord;
import dev.coppice.history.JobType;
import java.util.Arrays;
import org.jspecify.annotations.Nullable;

/** The tabs over a finished job. */
enum OutcomeView {
    INFORMATION("Job information"),
    RESULTS("Results"),
    CHART("Chart"),
    JSON("JSON"),
    DETAILS("Execution details"),
    GRAPH("Execution graph"),
    PRUNING("Pruning");

    private final String label;

    OutcomeView(String label) {
        this.label = label;
    }

    static OutcomeView named(@Nullable String slug) {
        return Arrays.stream(values())
                .filter(view -> view.slug().equals(slug))
                .findFirst()
                .orElse(RESULTS);
    }

    public String label() {
        return label;
    }

    public String slug() {
        return Names.fold(name());
    }

    boolean needsRows() {
        return this == CHART || this == JSON;
    }

    boolean suits(JobRecord job) {
        if (this == INFORMATION || this == RESULTS) {
            return true;
        }
        boolean isQuery = job.submission().type() == JobType.QUERY && job.failure() == null && job.childJobs() == 0;
        return isQuery
                && (needsRows()
                        ? job.result() != null
                        : job.result() != null
                                || !job.report().referencedTables().isEmpty());
    }
}
