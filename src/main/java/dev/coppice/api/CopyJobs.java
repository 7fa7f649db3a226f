package dev.coppice.api;

import dev.coppice.job.Job;
import dev.coppice.job.JobOptions;
import dev.coppice.job.record.JobRecord;
import dev.coppice.job.record.JobType;
import dev.coppice.job.record.Transferred;
import dev.coppice.job.transfer.CopyKind;
import dev.coppice.job.transfer.Transfers;
import dev.coppice.job.write.Destination;
import dev.coppice.job.write.WriteMode;
import dev.coppice.model.TableId;
import java.time.Instant;
import java.util.List;
import java.util.stream.Stream;
import org.springframework.stereotype.Component;
import tools.jackson.databind.JsonNode;
import tools.jackson.databind.node.ObjectNode;

/** Copy jobs on the wire. */
@Component
final class CopyJobs implements JobKind {
    private final Transfers transfers;

    CopyJobs(Transfers transfers) {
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
