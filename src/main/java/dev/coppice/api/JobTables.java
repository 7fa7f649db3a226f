package dev.coppice.api;

import dev.coppice.common.id.TableId;
import dev.coppice.history.JobRecord;
import java.util.Objects;
import tools.jackson.databind.node.ObjectNode;

/** The tables of a job that the console started. Clients cannot list jobs whose configurations lack them. */
final class JobTables {
    /** Stands in until the job has finished, and for one that failed. */
    private static final String UNKNOWN = "_unknown";

    private JobTables() {}

    static void putDestination(JobRecord job, ObjectNode configuration) {
        TableId table = Objects.requireNonNullElse(job.destination(), unknown(job));
        configuration.putIfAbsent("destinationTable", Wire.reference(table));
    }

    static void putSource(JobRecord job, ObjectNode configuration) {
        if (!configuration.has("sourceTables")) {
            TableId table = job.report().referencedTables().stream().findFirst().orElse(unknown(job));
            configuration.putIfAbsent("sourceTable", Wire.reference(table));
        }
    }

    private static TableId unknown(JobRecord job) {
        return job.id().project().dataset(UNKNOWN).table(UNKNOWN);
    }
}
