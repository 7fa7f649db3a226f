package dev.coppice.transfer.read;

import dev.coppice.model.Schema;
import java.util.List;
import java.util.Objects;
import java.util.Optional;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/**
 * Where the table is in a CSV file.
 *
 * @param skipped the records above the first row of values
 * @param labels the header's text for each field of a row; empty if there is no header
 * @param unitsLine the line of a second header under the first, or 0
 */
record CsvLayout(
        String delimiter, long skipped, List<String> labels, int width, boolean quotesEverything, long unitsLine) {

    static CsvLayout of(CsvSample sample, Reading reading) {
        FileRequest request = reading.request();
        Long stated = reading.options().csv().skipLeadingRows();
        if (!request.detect() && !reading.options().csv().matchByName()) {
            return headless(sample, stated, request.schema().columns().size());
        }
        CsvHeader headers = new CsvHeader(sample);
        CsvRecord header = header(sample, headers, stated, request.schema()).orElse(null);
        if (header == null) {
            int longest = sample.rows().stream().mapToInt(CsvRecord::size).max().orElse(0);
            return headless(sample, stated, reading.options().csv().allowJaggedRows() ? longest : sample.width());
        }
        List<CsvRecord> body =
                sample.rows().stream().filter(row -> row.line() > header.line()).toList();
        int used = body.stream().mapToInt(CsvRecord::extent).max().orElse(0);
        int width = Math.max(header.extent(), Math.min(header.size(), used));
        return new CsvLayout(
                sample.delimiter(),
                stated == null ? sample.records().indexOf(header) + 1 : stated,
                labels(header, width),
                width,
                sample.quotesEverything(),
                body.stream()
                        .limit(1)
                        .filter(headers::isAllLabels)
                        .mapToLong(CsvRecord::line)
                        .sum());
    }

    private static CsvLayout headless(CsvSample sample, @Nullable Long skipped, int width) {
        return new CsvLayout(
                sample.delimiter(),
                Objects.requireNonNullElse(skipped, 0L),
                List.of(),
                width,
                sample.quotesEverything(),
                0);
    }

    private static Optional<CsvRecord> header(
            CsvSample sample, CsvHeader headers, @Nullable Long skipped, Schema known) {
        if (skipped == null) {
            return headers.find(known);
        }
        return sample.records().stream()
                .limit(Math.min(skipped, 1))
                .filter(row -> row.extent() > 0 && headers.isWideEnough(row))
                .findFirst();
    }

    static List<String> labels(CsvRecord header, int width) {
        return IntStream.range(0, width).mapToObj(header::bare).toList();
    }
}
