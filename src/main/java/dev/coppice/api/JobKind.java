package dev.coppice.api;

import dev.coppice.common.Names;
import dev.coppice.history.JobRecord;
import dev.coppice.history.JobType;
import dev.coppice.job.Job;
import dev.coppice.job.JobOptions;
import tools.jackson.databind.JsonNode;
import tools.jackson.databind.node.ObjectNode;

/** One kind of job on the wire: how its part of a configuration is read, and its part of the statistics written. */
interface JobKind {

    JobType type();

    /** The name of its part, in both. */
    default String field() {
        return Names.fold(type().name());
    }

    Job start(JobOptions options, JsonNode configuration);

    /** Fills in what the client did not send, which for a job from the console is everything. */
    void completeConfiguration(JobRecord job, ObjectNode configuration);

    ObjectNode statistics(JobRecord job);
}
