package dev.coppice.infoschema;

import dev.coppice.common.id.TableId;
import dev.coppice.history.StreamingHistory;
import dev.coppice.history.StreamingHistory.Tally;
import dev.coppice.infoschema.MetadataView.Qualifier;
import java.util.List;
import java.util.Map;
import java.util.UUID;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/** The views of streaming inserts, and those of the Storage Write API. */
final class StreamingViews {
    private record Streamed(TableId table, Tally tally) {}

    private StreamingViews() {}

    static List<MetadataView<?>> all(StreamingHistory history) {
        return Stream.of(false, true)
                .flatMap(writeApi -> Level.projectAndAbove(
                        writeApi ? "WRITE_API_TIMELINE" : "STREAMING_TIMELINE",
                        (name, level) -> timeline(name, level, writeApi, history))
                        .stream())
                .toList();
    }

    private static MetadataView<Streamed> timeline(
            String name, Level level, boolean writeApi, StreamingHistory history) {
        return new MetadataView<>(name, Qualifier.REGION, extent -> streamed(extent, level, writeApi, history))
                .timestamp("start_timestamp", row -> row.tally.minute().start())
                .when(level == Level.FOLDER, view -> view.absent("folder_numbers ARRAY<INT64>"))
                .text("project_id", row -> row.table.project())
                .absent("project_number INT64")
                .text("dataset_id", row -> row.table.dataset())
                .text("table_id", row -> row.table.table())
                .when(
                        writeApi,
                        view -> view.text(
                                "stream_type", row -> row.tally.minute().streamType()))
                .text("error_code", row -> row.tally.minute().errorCode())
                .integer("total_requests", row -> row.tally.requests())
                .integer("total_rows", row -> row.tally.rows())
                .integer("total_input_bytes", row -> row.tally.bytes());
    }

    /** By a table's key, so that a later table of its name inherits nothing. */
    private static Stream<Streamed> streamed(Extent extent, Level level, boolean writeApi, StreamingHistory history) {
        Map<UUID, List<Tally>> tallies = history.list().stream()
                .filter(tally -> writeApi == (tally.minute().streamType() != null))
                .collect(Collectors.groupingBy(tally -> tally.minute().table()));
        return level.rows(extent, Extent::tables)
                .flatMap(table -> tallies.getOrDefault(table.key(), List.of()).stream()
                        .map(tally -> new Streamed(table.id(), tally)));
    }
}
