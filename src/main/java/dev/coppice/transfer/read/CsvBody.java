package dev.coppice.transfer.read;

import dev.coppice.transfer.SourceFile;
import java.util.List;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/** The records of a CSV file that are rows of its table. */
final class CsvBody implements TextRecords<CsvRecord> {
    private static final Pattern TOTALS = Pattern.compile("(grand )?totals?:?|sum:?", Pattern.CASE_INSENSITIVE);

    private final SourceFile file;
    private final CsvLayout layout;
    private final Reading reading;
    private final CsvSplitter splitter;
    private final boolean skipsEmptyRows;
    private long place;
    private @Nullable CsvRecord upcoming;

    CsvBody(SourceFile file, CsvLayout layout, Reading reading) {
        this.file = file;
        this.layout = layout;
        this.reading = reading;
        this.splitter = new CsvSplitter(file, layout.delimiter(), reading);
        Boolean stated = reading.options().csv().skipEmptyRows();
        this.skipsEmptyRows = stated == null ? reading.request().detect() : stated;
    }

    @Override
    public @Nullable CsvRecord next() {
        CsvRecord record = place == 0 ? advance() : upcoming;
        upcoming = record == null ? null : advance();
        if (record != null
                && upcoming == null
                && isTotals(record)
                && reading.request().detect()) {
            reading.note("Line " + record.line() + " of " + file.name() + " looks like a row of totals.");
        }
        return record;
    }

    /** Whether the record just returned may be units or totals, which say nothing of the columns' types. */
    boolean isSuspect(CsvRecord record) {
        return record.line() == layout.unitsLine() || (upcoming == null && isTotals(record));
    }

    static boolean isTotals(CsvRecord record) {
        return record.filled()
                .limit(1)
                .anyMatch(first -> TOTALS.matcher(record.bare(first)).matches());
    }

    private @Nullable CsvRecord advance() {
        for (CsvRecord record = splitter.next(); record != null; record = splitter.next()) {
            if (++place == layout.skipped()) {
                checkHeader(record);
            }
            if (place > layout.skipped() && !isEmpty(record)) {
                return record;
            }
        }
        return null;
    }

    private boolean isEmpty(CsvRecord record) {
        boolean bareLine = record.size() <= 1 && record.quotedFields() == 0;
        return (bareLine || (skipsEmptyRows && layout.width() > 1)) && record.extent() == 0;
    }

    private void checkHeader(CsvRecord header) {
        List<String> expected = layout.labels();
        List<String> found = CsvLayout.labels(header, expected.size());
        if (!String.join(",", found).equalsIgnoreCase(String.join(",", expected))) {
            throw Reading.failure(file.name() + ", line " + header.line() + ": The header "
                    + Reading.quote(String.join(",", found)) + " differs from that of the first file, "
                    + Reading.quote(String.join(",", expected)) + ".");
        }
    }

    @Override
    public void close() {
        splitter.close();
    }
}
