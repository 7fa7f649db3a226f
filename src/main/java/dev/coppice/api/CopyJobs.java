package dev.coppice.api;

import dev.coppice.common.id.TableId;
import dev.coppice.execution.load.CopyKind;
import dev.coppice.execution.write.Destination;
import dev.coppice.execution.write.WriteMode;
import dev.coppice.history.JobRecord;
import dev.coppice.history.JobType;
import dev.coppice.history.Transferred;
import dev.coppice.job.Job;
import dev.coppice.job.JobOptions;
import dev.coppice.job.TransferJobs;
import java.time.Instant;
import java.util.List;
import java.util.stream.Stream;
import org.springframework.stereotype.Component;
import tools.jackson.databind.JsonNode;
import tools.jackson.databind.node.ObjectNode;

/** Copy jobs on the wire. */
@Component
final class CopyJobs implements JobKind {
    private final TransferJobs transfers;

    CopyJobs(TransferJobs transfers) {
        this.transfers = transfers;
    }

    @Override
    public JobType type() {
        return JobType.COPY;
    }

    @Override
    public Job start(JobOptions options, JsonNode configuration) {
        List<TableId> sources = (configuration.path("sourceTables").isEmpty()
                        ? Stream.of(configuration.path("sourceTable"))
                        : configuration.get("sourceTables").valueStream())
                .map(reference -> Wire.tableId(reference, options.project()))
                .toList();
        Destination destination = Layouts.destination(configuration, options.project(), WriteMode.WRITE_EMPTY);
        Instant expiration =
                Wire.timestamp(configuration, "destinationExpirationTime").orElse(null);
        return transfers.copy(
                options,
                sources,
                destination.withLayout(
                        destination.layout(), destination.options().withExpiration(expiration)),
                Wire.choice(configuration, "operationType", CopyKind.COPY));
    }

    @Override
    public void completeConfiguration(JobRecord job, ObjectNode configuration) {
        JobTables.putSource(job, configuration);
        JobTables.putDestination(job, configuration);
    }

    @Override
    public ObjectNode statistics(JobRecord job) {
        Transferred moved = job.report().transferred();
        return moved == null
                ? Wire.object()
                : Wire.object()
                        .put("copiedRows", Wire.number(moved.rows()))
                        .put("copiedLogicalBytes", Wire.number(moved.logicalBytes()));
    }
}
