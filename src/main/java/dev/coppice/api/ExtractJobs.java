package dev.coppice.api;

import dev.coppice.common.CoppiceException;
import dev.coppice.execution.load.Export;
import dev.coppice.format.option.AvroTimes;
import dev.coppice.format.option.WriteOptions;
import dev.coppice.history.JobRecord;
import dev.coppice.history.JobType;
import dev.coppice.history.Transferred;
import dev.coppice.job.Job;
import dev.coppice.job.JobOptions;
import dev.coppice.job.TransferJobs;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import org.springframework.stereotype.Component;
import tools.jackson.databind.JsonNode;
import tools.jackson.databind.node.ObjectNode;

/** Extract jobs on the wire. Unlike EXPORT DATA, by default they write a header, replace a file, and do without most of Avro's logical types. */
@Component
final class ExtractJobs implements JobKind {
    private static final Map<String, String> OPTIONS = Map.of(
            "destinationFormat",
            "format",
            "printHeader",
            "header",
            "fieldDelimiter",
            "field_delimiter",
            "compression",
            "compression",
            "useAvroLogicalTypes",
            WriteOptions.LOGICAL_TYPES);

    private final TransferJobs transfers;

    ExtractJobs(TransferJobs transfers) {
        this.transfers = transfers;
    }

    @Override
    public JobType type() {
        return JobType.EXTRACT;
    }

    @Override
    public Job start(JobOptions options, JsonNode configuration) {
        List<String> uris = Wire.texts(configuration.path("destinationUris"));
        if (uris.size() > 1) {
            throw CoppiceException.invalid("More than one of destinationUris is not supported");
        }
        String uri = uris.isEmpty() ? Wire.required(configuration, "destinationUri") : uris.get(0);
        Map<String, String> given = new HashMap<>(
                Map.of("uri", uri, "header", "true", "overwrite", "true", WriteOptions.LOGICAL_TYPES, "false"));
        OPTIONS.forEach((field, name) -> {
            if (configuration.hasNonNull(field)) {
                given.put(name, Wire.text(configuration, field));
            }
        });
        return transfers.export(
                options,
                Wire.tableId(configuration.path("sourceTable"), options.project()),
                Export.parse(given, AvroTimes.LOGICAL_TIMESTAMPS));
    }

    @Override
    public void completeConfiguration(JobRecord job, ObjectNode configuration) {
        JobTables.putSource(job, configuration);
        configuration.putIfAbsent("destinationUris", configuration.arrayNode());
    }

    @Override
    public ObjectNode statistics(JobRecord job) {
        Transferred moved = job.report().transferred();
        ObjectNode statistics = Wire.object();
        if (moved != null) {
            statistics
                    .put("inputBytes", Wire.number(moved.logicalBytes()))
                    .putArray("destinationUriFileCounts")
                    .add(Wire.number(moved.files()));
        }
        return statistics;
    }
}
