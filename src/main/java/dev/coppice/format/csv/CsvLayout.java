package dev.coppice.format.csv;

import dev.coppice.format.read.FileRequest;
import dev.coppice.format.read.ReadAttempt;
import dev.coppice.format.read.ReadOptions;
import dev.coppice.format.read.ReadOptions.Match;
import dev.coppice.metadata.Schema;
import java.util.List;
import java.util.Objects;
import java.util.Optional;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/**
 * Where the table is in a CSV file.
 *
 * @param skipped the records down to the header, or above the first row of values if there is none
 * @param labels the header's text for each field of a row; empty if there is no header, or it is not gone by
 * @param units the row under the header, if that may be a second one
 */
record CsvLayout(
        String delimiter,
        long skipped,
        List<String> labels,
        int width,
        boolean quotesEverything,
        CsvHeader.@Nullable Units units) {

    /** That of the first file. */
    static CsvLayout of(CsvSample sample, ReadAttempt reading) {
        FileRequest request = reading.request();
        ReadOptions.Csv options = reading.options().csv();
        Long stated = options.skipLeadingRows();
        if (!request.detect()) {
            boolean byName = options.match() == Match.NAME;
            long skipped = stated != null || !(byName || options.assumeHeader())
                    ? Objects.requireNonNullElse(stated, 0L)
                    : header(sample, options, request.schema())
                            .map(header -> sample.records().indexOf(header) + 1)
                            .orElse(byName ? 1 : 0);
            return headless(sample, skipped, request.schema().columns().size());
        }
        CsvRecord header = header(sample, options, request.schema()).orElse(null);
        if (header == null) {
            int longest = sample.rows().stream().mapToInt(CsvRecord::size).max().orElse(sample.width());
            return headless(
                    sample,
                    Objects.requireNonNullElse(stated, 0L),
                    options.allowJaggedRows() ? longest : sample.width());
        }
        return under(header, sample, stated == null ? sample.records().indexOf(header) + 1 : stated, reading);
    }

    static CsvLayout under(CsvRecord header, CsvSample sample, long skipped, ReadAttempt reading) {
        List<CsvRecord> body =
                sample.rows().stream().filter(row -> row.line() > header.line()).toList();
        int used = body.stream().mapToInt(CsvRecord::extent).max().orElse(0);
        int width = Math.max(header.extent(), Math.min(header.size(), used));
        boolean mayHaveUnits =
                reading.request().detect() && reading.options().csv().skipRowsAfterHeader() == null && !body.isEmpty();
        return new CsvLayout(
                sample.delimiter(),
                skipped,
                labels(header, width),
                width,
                sample.quotesEverything(),
                mayHaveUnits ? new CsvHeader(sample).units(body.get(0)) : null);
    }

    static CsvLayout headless(CsvSample sample, long skipped, int width) {
        return new CsvLayout(sample.delimiter(), skipped, List.of(), width, sample.quotesEverything(), null);
    }

    private static Optional<CsvRecord> header(CsvSample sample, ReadOptions.Csv options, Schema known) {
        CsvHeader headers = new CsvHeader(sample);
        Long skipped = options.skipLeadingRows();
        if (skipped != null) {
            return sample.header(skipped).filter(headers::isWideEnough);
        }
        return headers.find(known).or(() -> options.assumeHeader() ? headers.aboveText() : Optional.empty());
    }

    static List<String> labels(CsvRecord header, int width) {
        return IntStream.range(0, width).mapToObj(header::bare).toList();
    }

    boolean isUnits(CsvRecord record) {
        return units != null && units.line() == record.line();
    }
}
