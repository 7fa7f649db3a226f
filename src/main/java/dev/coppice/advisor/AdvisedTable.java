package dev.coppice.advisor;

import dev.coppice.access.Access;
import dev.coppice.common.Names;
import dev.coppice.common.id.TableId;
import dev.coppice.infoschema.Ddl;
import dev.coppice.metadata.Column;
import dev.coppice.metadata.Dataset;
import dev.coppice.metadata.Definition;
import dev.coppice.metadata.Layout;
import dev.coppice.metadata.Partitioning;
import dev.coppice.metadata.Permission;
import dev.coppice.metadata.Schema;
import dev.coppice.metadata.Table;
import java.util.ArrayList;
import java.util.List;
import java.util.Set;
import java.util.stream.Collectors;
import java.util.stream.IntStream;

/** Writes the SQL by which one user copies a table, with all that it declares, into a new one of another layout. */
record AdvisedTable(Table source, Layout layout, Access access) {

    String sql() {
        Set<String> denied = access.deniedColumns(source.id());
        Schema readable = new Schema(
                source.schema().columns().stream()
                        .filter(column -> layout.arrangesBy(column) || !denied.contains(Names.fold(column.name())))
                        .toList(),
                source.schema().lastId());
        Table copy = source.withId(freeId())
                .withDefinition(Definition.STORED)
                .withLayout(layout)
                .withSchema(readable);
        return warning(copy) + statements(copy);
    }

    private String statements(Table copy) {
        List<Column> columns = layout.storedColumns(copy.schema());
        String selected = columns.equals(source.schema().columns()) ? "*" : names("t.", columns);
        String query = "SELECT " + selected + " FROM " + Ddl.everyRowOf(source);
        List<String> inherited = inheritedExpirations(copy);
        if (inherited.isEmpty() && !layout.isByIngestionTime()) {
            return Ddl.of(copy, query);
        }
        String name = Names.quote(copy.id().toString());
        List<String> script = new ArrayList<>(List.of(Ddl.of(copy)));
        if (!inherited.isEmpty()) {
            script.add("-- Otherwise the dataset's default expiration would delete rows.\nALTER TABLE " + name
                    + " SET OPTIONS(" + String.join("=NULL, ", inherited) + "=NULL);");
        }
        script.add("INSERT " + name + " (" + names("", columns) + ")\n" + query + ";");
        return String.join("\n", script);
    }

    /** The options that the source lacks, and that a new table would take from its dataset. */
    private List<String> inheritedExpirations(Table copy) {
        Dataset dataset = access.snapshot().dataset(copy.id().datasetId());
        List<String> options = new ArrayList<>();
        if (dataset.defaultTableExpiration() != null && copy.options().expiration() == null) {
            options.add("expiration_timestamp");
        }
        if (dataset.defaultPartitionExpiration() != null
                && layout.partitioning() instanceof Partitioning.ByTime
                && copy.options().partitionExpiration() == null) {
            options.add("partition_expiration_days");
        }
        return options;
    }

    /** SQL cannot restrict a column. */
    private String warning(Table copy) {
        List<Column> restricted = source.schema().columns().stream()
                .filter(column -> access.snapshot().policyWithTags(source.id()).restricts(column.name()))
                .toList();
        if (restricted.isEmpty()) {
            return "";
        }
        return copy.schema().equals(source.schema())
                ? "-- The new table does not restrict " + names("", restricted)
                        + ". Restrict them in its Share dialog, or use Apply, which keeps them restricted.\n"
                : "-- Restricted, and so left out: " + names("", restricted) + ".\n";
    }

    private TableId freeId() {
        return IntStream.iterate(1, number -> number + 1)
                .mapToObj(number -> source.id()
                        .datasetId()
                        .table(source.id().table() + "_advised" + (number == 1 ? "" : "_" + number)))
                .filter(id -> !(access.snapshot().exists(id) && access.allows(Permission.TABLES_GET, id)))
                .findFirst()
                .orElseThrow();
    }

    private static String names(String prefix, List<Column> columns) {
        return columns.stream()
                .map(column -> prefix + Names.quoteIfNeeded(column.name()))
                .collect(Collectors.joining(", "));
    }
}
