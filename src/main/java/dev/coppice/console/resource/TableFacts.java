package dev.coppice.console.resource;

import dev.coppice.access.Access;
import dev.coppice.access.Arrangement;
import dev.coppice.common.Names;
import dev.coppice.console.Formats;
import dev.coppice.infoschema.Ddl;
import dev.coppice.metadata.Column;
import dev.coppice.metadata.Definition;
import dev.coppice.metadata.FieldTypes;
import dev.coppice.metadata.FileSource;
import dev.coppice.metadata.Layout;
import dev.coppice.metadata.LayoutSpec;
import dev.coppice.metadata.Partition;
import dev.coppice.metadata.Partitioning;
import dev.coppice.metadata.Permission;
import dev.coppice.metadata.Policy;
import dev.coppice.metadata.Table;
import dev.coppice.type.Micros;
import java.time.Instant;
import java.time.ZoneOffset;
import java.time.format.DateTimeFormatter;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import java.util.Objects;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** A table as its page describes it. */
record TableFacts(Table table, Instant now) {
    private static final DateTimeFormatter MICROSECONDS = DateTimeFormatter.ofPattern(
                    "uuuu-MM-dd HH:mm:ss.SSSSSS'+00'", Locale.ROOT)
            .withZone(ZoneOffset.UTC);

    /** A column or a field, under its dotted name. */
    record Field(String name, int depth, String type, String mode, String role, Column column) {}

    public List<Field> fields() {
        return table.schema().columns().stream()
                .flatMap(column -> fields(column, "", 0))
                .toList();
    }

    private Stream<Field> fields(Column column, String prefix, int depth) {
        Field field = new Field(
                prefix + column.name(),
                depth,
                Formats.type(column),
                FieldTypes.mode(column),
                depth == 0 ? roleOf(column) : "",
                column);
        return Stream.concat(
                Stream.of(field),
                column.fields().stream().flatMap(inner -> fields(inner, field.name + ".", depth + 1)));
    }

    private String roleOf(Column column) {
        Partitioning partitioning = table.layout().partitioning();
        int rank = table.layout().clustering().indexOf(column.id()) + 1;
        List<String> roles = new ArrayList<>();
        if (partitioning != null && partitioning.columnId() == column.id()) {
            roles.add("Partitioning");
        }
        if (rank > 0) {
            roles.add("Clustering " + rank);
        }
        return String.join(", ", roles);
    }

    /** Empty for a table that is not partitioned. */
    public String partitionedBy() {
        Partitioning partitioning = table.layout().partitioning();
        if (partitioning instanceof Partitioning.ByRange range) {
            return "Integer range from " + range.start() + " to " + range.end() + ", in steps of " + range.interval();
        }
        return partitioning instanceof Partitioning.ByTime time
                ? time.granularity().name()
                : "";
    }

    public boolean isPartitionedByTime() {
        return table.layout().partitioning() instanceof Partitioning.ByTime;
    }

    public String partitionField() {
        return table.schema()
                .column(Objects.requireNonNull(table.layout().partitioning()).columnId())
                .name();
    }

    public List<String> clustering() {
        return LayoutSpec.of(table.layout(), table.schema()).clustering();
    }

    public List<String> clusterable() {
        return table.schema().columns().stream()
                .filter(column -> Layout.canClusterBy(column.type()))
                .map(Column::name)
                .toList();
    }

    public long longTermBytes() {
        return table.files().partitions().stream()
                .filter(partition -> partition.isLongTerm(now))
                .mapToLong(Partition::logicalBytes)
                .sum();
    }

    public @Nullable String viewQuery() {
        return table.definition() instanceof Definition.View view ? view.query() : null;
    }

    /** The statement that would make this view again. */
    public String viewStatement() {
        return Ddl.of(table).replaceFirst("^CREATE ", "CREATE OR REPLACE ");
    }

    public @Nullable FileSource source() {
        return table.definition() instanceof Definition.External external ? external.source() : null;
    }

    /** The names of the columns that only a fine-grained reader may read. */
    public List<String> restricted(Access access) {
        Policy policy = access.snapshot().policyWithTags(table.id());
        return table.schema().columns().stream()
                .map(Column::name)
                .filter(name ->
                        policy.restricts(name) || table.pastRestrictions().contains(Names.fold(name)))
                .toList();
    }

    private String selectList(Access access) {
        List<String> restricted = restricted(access);
        if (restricted.isEmpty()) {
            return "*";
        }
        if (restricted.size() == table.schema().columns().size()) {
            return access.allows(Permission.RESTRICTED_COLUMNS_GET, table.id()) ? "*" : "COUNT(*)";
        }
        return restricted.stream().map(Names::quoteIfNeeded).collect(Collectors.joining(", ", "* EXCEPT (", ")"));
    }

    /** Lists the rows that the change at this moment inserted, updated and deleted. */
    String changesQuery(Access access, Instant moment) {
        return "SELECT " + selectList(access) + "\nFROM VERSION_CHANGES(TABLE "
                + Names.quote(table.id().toString()) + ", " + literal(moment) + ")";
    }

    private static String literal(Instant moment) {
        return "TIMESTAMP '" + MICROSECONDS.format(moment) + "'";
    }

    /** A query to start from. Where a partition filter is required, it reads the latest partition that the user may know of. */
    String firstQuery(Access access, @Nullable Instant asOf) {
        String from = "SELECT " + selectList(access) + "\nFROM "
                + Names.quote(table.id().toString()) + (asOf == null ? "" : " FOR SYSTEM_TIME AS OF " + literal(asOf))
                + "\n";
        Partitioning partitioning = table.layout().partitioning();
        if (partitioning == null || !table.options().requirePartitionFilter()) {
            return from + "LIMIT 1000";
        }
        List<Partition> known =
                Arrangement.PARTITIONS.isOpen(access, table) ? table.files().partitions() : List.of();
        long key = known.stream()
                .map(Partition::id)
                .filter(id -> !id.isSpecial())
                .mapToLong(partitioning::firstKey)
                .max()
                .orElse(0);
        String bound = isPartitionedByTime() ? "'" + Micros.toDateTime(key).toLocalDate() + "'" : Long.toString(key);
        return from + "WHERE " + Names.quoteIfNeeded(partitionField()) + " >= " + bound + "\nLIMIT 1000";
    }
}
