package dev.coppice.api;

import dev.coppice.execution.load.FileInput;
import dev.coppice.execution.load.Upload;
import dev.coppice.execution.write.Destination;
import dev.coppice.execution.write.WriteMode;
import dev.coppice.format.read.ReadOptions;
import dev.coppice.history.JobRecord;
import dev.coppice.history.JobType;
import dev.coppice.history.Transferred;
import dev.coppice.job.Job;
import dev.coppice.job.JobOptions;
import dev.coppice.job.TransferJobs;
import dev.coppice.metadata.SchemaJson;
import org.jspecify.annotations.Nullable;
import org.springframework.stereotype.Component;
import tools.jackson.databind.JsonNode;
import tools.jackson.databind.node.ObjectNode;

/** Load jobs on the wire. */
@Component
final class LoadJobs implements JobKind {
    private final TransferJobs transfers;

    LoadJobs(TransferJobs transfers) {
        this.transfers = transfers;
    }

    @Override
    public JobType type() {
        return JobType.LOAD;
    }

    @Override
    public Job start(JobOptions options, JsonNode configuration) {
        return transfers.load(options, input(configuration, null), destination(options, configuration));
    }

    /** Refuses what it can before the file is sent. */
    void check(JobOptions options, JsonNode configuration) {
        ReadOptions.parse(input(configuration, null).source().options());
        transfers.checkDestination(options, destination(options, configuration));
    }

    Job start(JobOptions options, JsonNode configuration, Upload upload) {
        return transfers.loadOnce(options, input(configuration, upload), destination(options, configuration));
    }

    private static FileInput input(JsonNode configuration, @Nullable Upload upload) {
        return new FileInput(
                FileOptions.read(configuration),
                upload,
                SchemaJson.read(configuration.at("/schema/fields")),
                Wire.flag(configuration, "autodetect", false));
    }

    private static Destination destination(JobOptions options, JsonNode configuration) {
        Destination destination = Layouts.destination(configuration, options.project(), WriteMode.WRITE_APPEND);
        JsonNode properties = configuration.path("destinationTableProperties");
        return destination.withLayout(
                destination.layout(),
                destination
                        .options()
                        .withLabelling(Labels.readLabelling(properties))
                        .withExpiration(
                                Wire.timestamp(properties, "expirationTime").orElse(null)));
    }

    @Override
    public void completeConfiguration(JobRecord job, ObjectNode configuration) {
        JobTables.putDestination(job, configuration);
    }

    @Override
    public ObjectNode statistics(JobRecord job) {
        Transferred moved = job.report().transferred();
        if (moved == null) {
            return Wire.object();
        }
        ObjectNode statistics = statistics(moved);
        JobResources.ownStatistics(job.report(), statistics);
        return statistics;
    }

    static ObjectNode statistics(Transferred moved) {
        return Wire.object()
                .put("inputFiles", Wire.number(moved.files()))
                .put("inputFileBytes", Wire.number(moved.fileBytes()))
                .put("outputRows", Wire.number(moved.rows()))
                .put("outputBytes", Wire.number(moved.logicalBytes()))
                .put("badRecords", Wire.number(moved.badRows()));
    }
}
