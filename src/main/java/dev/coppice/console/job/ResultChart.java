package dev.coppice.console.job;

import dev.coppice.common.Names;
import dev.coppice.console.Formats;
import dev.coppice.console.Links;
import dev.coppice.console.grid.Cell;
import dev.coppice.metadata.Column;
import dev.coppice.metadata.Layout;
import dev.coppice.type.ScalarType;
import java.time.Instant;
import java.time.LocalDate;
import java.time.LocalDateTime;
import java.time.ZoneOffset;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.Objects;
import java.util.Optional;
import java.util.function.Predicate;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;
import tools.jackson.databind.json.JsonMapper;

/**
 * A chart of a result's first rows. Columns are given by their places, from 0.
 *
 * @param json what the browser draws
 */
record ResultChart(Kind kind, List<Option> dimensions, List<Option> measures, int rowCount, String json) {
    static final int MAX_ROWS = 5_000;
    static final int MAX_LABEL_LENGTH = 200;

    enum Kind {
        BAR,
        LINE,
        SCATTER
    }

    /** What the user chose. Whatever is absent is picked from the schema. */
    record Request(
            @Nullable Kind kind,
            @Nullable Integer dimension,
            @Nullable List<Integer> measure) {}

    record Option(int place, String name, boolean chosen) {}

    private record Drawing(
            String kind,
            String axis,
            String dimension,
            List<String> labels,
            List<@Nullable Double> positions,
            List<Measure> measures) {}

    private record Measure(String name, List<@Nullable Double> values, List<String> texts) {}

    /** Empty where no column holds numbers. */
    static Optional<ResultChart> of(List<Column> columns, List<List<@Nullable Object>> rows, Request request) {
        List<Integer> scalars = places(columns, type -> true);
        List<Integer> numbers = places(columns, ScalarType::isNumber);
        if (numbers.isEmpty()) {
            return Optional.empty();
        }
        int dimension = Optional.ofNullable(request.dimension)
                .filter(scalars::contains)
                .orElse(places(columns, type -> !type.isNumber()).stream()
                        .findFirst()
                        .orElse(scalars.get(0)));
        List<Integer> measures = request.measure == null
                ? List.of(numbers.stream()
                        .filter(place -> place != dimension)
                        .findFirst()
                        .orElse(dimension))
                : numbers.stream().filter(request.measure::contains).toList();
        Kind kind = Objects.requireNonNullElse(
                request.kind, Layout.canPartitionByTime(columns.get(dimension).type()) ? Kind.LINE : Kind.BAR);
        String json = JsonMapper.shared().writeValueAsString(draw(kind, columns, rows, dimension, measures));
        return Optional.of(new ResultChart(
                kind,
                options(columns, scalars, List.of(dimension)),
                options(columns, numbers, measures),
                rows.size(),
                json));
    }

    /** An address that shows this chart again. */
    String at(String url) {
        String link = Links.with(url, "kind", kind);
        for (Option option : dimensions) {
            link = option.chosen ? Links.with(link, "dimension", option.place) : link;
        }
        for (Option option : measures) {
            link = option.chosen ? Links.with(link, "measure", option.place) : link;
        }
        return link;
    }

    private static Drawing draw(
            Kind kind,
            List<Column> columns,
            List<List<@Nullable Object>> unsorted,
            int dimension,
            List<Integer> measures) {
        ScalarType type = (ScalarType) columns.get(dimension).type();
        boolean continuous = kind != Kind.BAR && (type.isNumber() || Layout.canPartitionByTime(type));
        List<List<@Nullable Object>> rows = new ArrayList<>(unsorted);
        if (continuous) {
            rows.sort(
                    Comparator.comparing(row -> Objects.requireNonNullElse(position(row.get(dimension)), Double.NaN)));
        }
        return new Drawing(
                Names.fold(kind.name()),
                continuous ? (type.isNumber() ? "value" : "time") : "category",
                columns.get(dimension).name(),
                texts(columns, rows, dimension),
                positions(rows, dimension),
                measures.stream()
                        .map(place -> new Measure(
                                columns.get(place).name(), positions(rows, place), texts(columns, rows, place)))
                        .toList());
    }

    private static List<String> texts(List<Column> columns, List<List<@Nullable Object>> rows, int place) {
        ScalarType type = (ScalarType) columns.get(place).type();
        return rows.stream()
                .map(row -> Formats.shorten(Cell.of(type, row.get(place)).text(), MAX_LABEL_LENGTH))
                .toList();
    }

    private static List<@Nullable Double> positions(List<List<@Nullable Object>> rows, int place) {
        List<@Nullable Double> positions = new ArrayList<>();
        rows.forEach(row -> positions.add(position(row.get(place))));
        return positions;
    }

    /** A number as itself, and a time in milliseconds. */
    private static @Nullable Double position(@Nullable Object value) {
        if (value instanceof LocalDate date) {
            return position(date.atStartOfDay());
        }
        if (value instanceof LocalDateTime time) {
            return position(time.toInstant(ZoneOffset.UTC));
        }
        if (value instanceof Instant moment) {
            return (double) moment.toEpochMilli();
        }
        return value instanceof Number number && Double.isFinite(number.doubleValue()) ? number.doubleValue() : null;
    }

    private static List<Integer> places(List<Column> columns, Predicate<ScalarType> wanted) {
        return IntStream.range(0, columns.size())
                .filter(place -> columns.get(place).type() instanceof ScalarType type && wanted.test(type))
                .boxed()
                .toList();
    }

    private static List<Option> options(List<Column> columns, List<Integer> places, List<Integer> chosen) {
        return places.stream()
                .map(place -> new Option(place, columns.get(place).name(), chosen.contains(place)))
                .toList();
    }
}
