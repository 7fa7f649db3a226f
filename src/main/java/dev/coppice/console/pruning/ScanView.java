package dev.coppice.console.pruning;

import static java.util.Objects.requireNonNull;

import dev.coppice.metadata.Partition;
import dev.coppice.metadata.Partitioning;
import dev.coppice.pruning.explain.BlockMap;
import dev.coppice.pruning.explain.FilterNote;
import dev.coppice.pruning.explain.ScanReport;
import java.util.List;
import java.util.Map;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import tools.jackson.databind.json.JsonMapper;

/**
 * Presents a scan's report, with its map in the form that {@code pruning-map.js} draws. The map shows the order of the
 * rows.
 */
public record ScanView(ScanReport report, boolean showsMap) {

    public String layout() {
        return report.table().layout().sql(report.table().schema());
    }

    public boolean isPartitioned() {
        return report.table().layout().partitioning() != null;
    }

    /** The heading of the map of partitions. */
    public String span() {
        Partitioning partitioning = requireNonNull(report.table().layout().partitioning());
        List<Partition> partitions = report.table().files().partitions();
        return Stream.of(0, partitions.size() - 1)
                .map(place -> partitioning.label(partitions.get(place).id()))
                .distinct()
                .collect(Collectors.joining(" to ", "Partitions, ", ""));
    }

    /** Cells are arrays, since there may be ten thousand of them. */
    public String map() {
        return JsonMapper.shared()
                .writeValueAsString(Map.of(
                        "filters",
                                report.filters().stream()
                                        .map(FilterNote::filter)
                                        .toList(),
                        "partitions", cells(report.map().partitions())));
    }

    private static List<List<Object>> cells(List<BlockMap.Cell> cells) {
        return cells.stream()
                .map(cell -> List.<Object>of(
                        cell.label(),
                        cell.rows(),
                        cell.fate().ordinal(),
                        cell.filter(),
                        cell.shortcut(),
                        cell.bounds(),
                        cells(cell.blocks())))
                .toList();
    }
}
