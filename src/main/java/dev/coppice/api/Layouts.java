package dev.coppice.api;

import dev.coppice.common.CoppiceException;
import dev.coppice.common.id.ProjectId;
import dev.coppice.execution.write.Destination;
import dev.coppice.execution.write.Destination.Allowance;
import dev.coppice.execution.write.WriteMode;
import dev.coppice.metadata.Granularity;
import dev.coppice.metadata.LayoutSpec;
import dev.coppice.metadata.Partitioning;
import dev.coppice.metadata.Table;
import dev.coppice.metadata.TableOptions;
import java.util.EnumSet;
import java.util.Set;
import tools.jackson.databind.JsonNode;
import tools.jackson.databind.node.ObjectNode;

/** Partitioning, clustering and dispositions, which tables and the configurations of jobs spell alike. */
final class Layouts {

    private Layouts() {}

    static LayoutSpec read(JsonNode holder) {
        JsonNode time = holder.path("timePartitioning");
        JsonNode range = holder.path("rangePartitioning");
        LayoutSpec layout = LayoutSpec.PLAIN;
        if (time.isObject() && range.isObject()) {
            throw CoppiceException.invalid("Only one of timePartitioning and rangePartitioning can be specified");
        } else if (time.isObject()) {
            layout = LayoutSpec.byTime(Wire.text(time, "field"), Wire.choice(time, "type", Granularity.DAY));
        } else if (range.isObject()) {
            JsonNode bounds = range.path("range");
            layout = LayoutSpec.byRange(
                    Wire.required(range, "field"),
                    Wire.int64(bounds, "start").orElse(0L),
                    Wire.int64(bounds, "end").orElse(0L),
                    Wire.int64(bounds, "interval").orElse(1L));
        }
        return layout.clusteredBy(Wire.texts(holder.at("/clustering/fields")));
    }

    /** The options that live beside the layout. */
    static TableOptions options(JsonNode holder, TableOptions base) {
        JsonNode time = holder.path("timePartitioning");
        return base.withPartitionExpiration(Wire.duration(time, "expirationMs").orElse(null))
                .withRequirePartitionFilter(
                        Wire.flag(holder, "requirePartitionFilter", Wire.flag(time, "requirePartitionFilter", false)));
    }

    static void write(Table table, ObjectNode resource) {
        LayoutSpec layout = LayoutSpec.of(table.layout(), table.schema());
        TableOptions options = table.options();
        if (layout.partitioning() instanceof Partitioning.ByTime byTime) {
            ObjectNode time = resource.putObject("timePartitioning")
                    .put("type", byTime.granularity().name());
            if (!byTime.isIngestion()) {
                time.put("field", layout.partitionColumn());
            }
            if (options.partitionExpiration() != null) {
                time.put(
                        "expirationMs",
                        Wire.number(options.partitionExpiration().toMillis()));
            }
        } else if (layout.partitioning() instanceof Partitioning.ByRange range) {
            resource.putObject("rangePartitioning")
                    .put("field", layout.partitionColumn())
                    .putObject("range")
                    .put("start", Wire.number(range.start()))
                    .put("end", Wire.number(range.end()))
                    .put("interval", Wire.number(range.interval()));
        }
        if (options.requirePartitionFilter()) {
            resource.put("requirePartitionFilter", true);
        }
        if (table.layout().isClustered()) {
            layout.clustering().forEach(resource.putObject("clustering").putArray("fields")::add);
        }
    }

    /** From a query's, a load's or a copy's configuration. */
    static Destination destination(JsonNode configuration, ProjectId project, WriteMode defaultMode) {
        Set<Allowance> allowances = EnumSet.noneOf(Allowance.class);
        if (!Wire.text(configuration, "createDisposition").equalsIgnoreCase("CREATE_NEVER")) {
            allowances.add(Allowance.CREATE_IF_NEEDED);
        }
        Wire.texts(configuration.path("schemaUpdateOptions"))
                .forEach(option -> allowances.add(Wire.choice(Allowance.class, "schemaUpdateOptions", option)));
        return new Destination(
                Wire.tableId(configuration.path("destinationTable"), project),
                Wire.choice(configuration, "writeDisposition", defaultMode),
                allowances,
                read(configuration),
                options(configuration, TableOptions.NONE.withStorage(StorageFields.ofDestination(configuration))));
    }
}
