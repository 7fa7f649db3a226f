package dev.coppice.format.csv;

import dev.coppice.bucket.SourceFile;
import dev.coppice.common.CoppiceException;
import dev.coppice.common.Names;
import dev.coppice.format.read.ColumnNames;
import dev.coppice.format.read.ReadAttempt;
import dev.coppice.format.read.ReadOptions;
import dev.coppice.format.read.ReadOptions.Match;
import dev.coppice.metadata.Column;
import dev.coppice.metadata.Schema;
import java.util.ArrayList;
import java.util.Collections;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Optional;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/**
 * Finds the columns in each CSV file. As in BigQuery, a given schema is matched by position unless the options say by
 * name. Files whose headers contradict each other are then refused, since no one order can be right for them all.
 */
final class CsvFiles {
    static final int ABSENT = -1;

    private final ReadAttempt reading;
    private final ReadOptions.Csv options;
    private final CsvLayout first;
    private final Schema columns;
    private final Header firstHeader;
    private @Nullable List<Header> allHeaders;

    /** @param places of each column among the fields of a row, or {@link #ABSENT} */
    record Placed(CsvLayout layout, List<Integer> places) {}

    private record Header(SourceFile file, long line, List<String> labels) {
        static Header of(SourceFile file, CsvSample sample, long skipped) {
            return sample.header(skipped)
                    .map(row -> new Header(file, row.line(), CsvLayout.labels(row, row.extent())))
                    .orElse(new Header(file, skipped, List.of()));
        }

        List<String> folded() {
            return labels.stream().map(Names::fold).toList();
        }

        String quoted() {
            return ReadAttempt.quote(String.join(",", labels));
        }
    }

    /** @param columns those that are given, or else one for each field of the first file */
    CsvFiles(ReadAttempt reading, CsvLayout first, Schema columns) {
        this.reading = reading;
        this.options = reading.options().csv();
        this.first = first;
        this.columns = columns;
        this.firstHeader = headerOf(reading.request().files().get(0));
    }

    Placed place(SourceFile file) {
        CsvSample sample = sampleOf(file);
        int width = columns.columns().size();
        List<Integer> inOrder = IntStream.range(0, width).boxed().toList();
        Header header = Header.of(file, sample, first.skipped());
        if (header.labels.isEmpty() && !sample.rows().isEmpty() && needsHeader()) {
            throw failure(header, "is empty, so the columns cannot be matched by name.");
        }
        if (header.labels.isEmpty()
                || (reading.request().detect() && first.labels().isEmpty())) {
            return new Placed(CsvLayout.headless(sample, first.skipped(), width), inOrder);
        }
        CsvLayout named =
                CsvLayout.under(sample.header(first.skipped()).orElseThrow(), sample, first.skipped(), reading);
        List<Integer> places = placesIn(named.labels());
        boolean detects = reading.request().detect();
        if (detects && (options.match() == Match.POSITION || header.folded().equals(firstHeader.folded()))) {
            return new Placed(
                    new CsvLayout(
                            first.delimiter(),
                            first.skipped(),
                            first.labels(),
                            width,
                            named.quotesEverything(),
                            named.units()),
                    inOrder);
        }
        if (options.match() == Match.NAME || (!detects && options.wereDetected() && !places.contains(ABSENT))) {
            checkNames(header, named.labels(), places);
            return new Placed(named, places);
        }
        if (detects) {
            throw differs(header, firstHeader);
        }
        if (options.match() == null) {
            checkOrder(header, places);
        }
        return new Placed(CsvLayout.headless(sample, first.skipped(), width), inOrder);
    }

    private boolean needsHeader() {
        boolean detected = reading.request().detect() ? !first.labels().isEmpty() : options.wereDetected();
        return first.skipped() > 0 && (options.match() == null ? detected : options.match() == Match.NAME);
    }

    private CsvSample sampleOf(SourceFile file) {
        return CsvSample.brief(file, first.delimiter(), first.skipped(), reading);
    }

    private Header headerOf(SourceFile file) {
        return Header.of(file, sampleOf(file), first.skipped());
    }

    private List<Integer> placesIn(List<String> labels) {
        List<Integer> places =
                new ArrayList<>(Collections.nCopies(columns.columns().size(), ABSENT));
        List<Optional<Column>> named = ColumnNames.find(columns, labels);
        for (int place = 0; place < named.size(); place++) {
            if (named.get(place).isPresent()) {
                places.set(named.get(place).get().id() - 1, place);
            }
        }
        return places;
    }

    private void checkNames(Header header, List<String> labels, List<Integer> places) {
        if (places.stream().allMatch(place -> place == ABSENT)) {
            throw failure(header, "names none of the table's columns.");
        }
        for (int place = 0; place < labels.size() && !reading.options().ignoreUnknownValues(); place++) {
            if (!places.contains(place)) {
                throw failure(
                        header,
                        "has " + ReadAttempt.quote(labels.get(place))
                                + ", which the schema lacks. Set ignore_unknown_values to leave it out.");
            }
        }
    }

    /** A header that is suspect in itself is also held against the files that this query passes over. */
    private void checkOrder(Header header, List<Integer> places) {
        boolean misplaced =
                IntStream.range(0, places.size()).anyMatch(i -> places.get(i) != ABSENT && places.get(i) != i);
        boolean detected = options.wereDetected();
        if (misplaced && detected) {
            throw failure(header, "has other columns than the table, and in another order.");
        }
        for (Header other : misplaced || detected ? allHeaders() : List.of(firstHeader)) {
            if (!other.labels.isEmpty()
                    && (detected ? !other.folded().equals(header.folded()) : isReordered(header, other))) {
                throw differs(header, other);
            }
        }
        if (misplaced) {
            reading.note("The header " + header.quoted() + " has the columns in another order than the schema. They are"
                    + " matched by position, unless source_column_match is 'NAME'.");
        }
    }

    private List<Header> allHeaders() {
        if (allHeaders == null) {
            allHeaders = List.copyOf(reading.request().tableFiles().stream()
                    .map(this::headerOf)
                    .collect(
                            Collectors.toMap(Header::folded, header -> header, (one, other) -> one, LinkedHashMap::new))
                    .values());
        }
        return allHeaders;
    }

    private static boolean isReordered(Header one, Header other) {
        List<String> ours = one.folded();
        List<String> theirs = other.folded();
        return IntStream.range(0, ours.size()).anyMatch(place -> {
            String label = ours.get(place);
            boolean stays = place < theirs.size() && theirs.get(place).equals(label);
            return !stays && !label.isEmpty() && !CsvHeader.isValue(label) && theirs.contains(label);
        });
    }

    private static CoppiceException differs(Header header, Header other) {
        return failure(
                header,
                "differs from that of " + other.file.name() + ", " + other.quoted()
                        + ". Set source_column_match to 'NAME' to go by the names, or to 'POSITION' to ignore them.");
    }

    private static CoppiceException failure(Header header, String problem) {
        return ReadAttempt.failure(
                header.file.name() + ", line " + header.line + ": The header " + header.quoted() + " " + problem);
    }
}
