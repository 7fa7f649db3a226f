package dev.coppice.transfer.read;

import dev.coppice.transfer.SourceFile;
import java.util.List;
import java.util.concurrent.atomic.AtomicReference;
import java.util.function.BooleanSupplier;
import java.util.function.Consumer;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/** The records of a CSV file that are rows of its table. */
final class CsvBody implements TextRecords<CsvRecord> {
    private static final Pattern TOTALS = Pattern.compile("(grand )?totals?:?|sum:?", Pattern.CASE_INSENSITIVE);

    private final SourceFile file;
    private final CsvLayout layout;
    private final Reading reading;
    private final TextBlocks.Quoting quoting;
    private final TextBlocks blocks;
    private final boolean skipsEmptyRows;
    private long skipped;

    CsvBody(SourceFile file, CsvLayout layout, Reading reading) {
        this.file = file;
        this.layout = layout;
        this.reading = reading;
        this.quoting = TextBlocks.Quoting.of(layout.delimiter(), reading);
        this.blocks = new TextBlocks(file, reading, quoting, layout.width());
        Boolean stated = reading.options().csv().skipEmptyRows();
        this.skipsEmptyRows = stated == null ? reading.request().detect() : stated;
    }

    /** The records above the table are counted, and so split, on this thread. */
    @Override
    public @Nullable Chunk<CsvRecord> nextChunk() {
        for (TextBlocks.Block block = blocks.next(); block != null; block = blocks.next()) {
            TextBlocks.Block whole = block;
            if (skipped == layout.skipped()) {
                return new Chunk<>(block.rows(), action -> split(new CsvSplitter(file, whole, quoting), action));
            }
            CsvSplitter splitter = new CsvSplitter(file, block, quoting);
            for (CsvRecord record = new CsvRecord(); splitter.next(record); ) {
                if (++skipped == layout.skipped()) {
                    checkHeader(record);
                    return new Chunk<>(block.rows(), action -> split(splitter, action));
                }
            }
        }
        return null;
    }

    @Override
    public void endsWith(CsvRecord last) {
        if (isTotals(last) && reading.request().detect()) {
            reading.note("Line " + last.line() + " of " + file.name() + " looks like a row of totals.");
        }
    }

    /**
     * Shows the observer each row but those that may be units or totals, which say nothing of the columns' types.
     *
     * @param hasSeenEnough is asked before each chunk
     */
    void observe(Consumer<CsvRecord> observer, BooleanSupplier hasSeenEnough) {
        AtomicReference<@Nullable CsvRecord> held = new AtomicReference<>();
        for (Chunk<CsvRecord> chunk = nextChunk(); chunk != null; chunk = nextChunk()) {
            if (hasSeenEnough.getAsBoolean()) {
                return;
            }
            chunk.split().accept(record -> {
                CsvRecord before = held.getAndSet(record.line() == layout.unitsLine() ? null : record);
                if (before != null) {
                    observer.accept(before);
                }
            });
        }
        CsvRecord last = held.get();
        if (last != null && isTotals(last)) {
            endsWith(last);
        } else if (last != null) {
            observer.accept(last);
        }
    }

    static boolean isTotals(CsvRecord record) {
        return record.filled()
                .limit(1)
                .anyMatch(first -> TOTALS.matcher(record.bare(first)).matches());
    }

    /** Two records take turns, so that the one before is still whole. */
    private void split(CsvSplitter splitter, Consumer<CsvRecord> action) {
        CsvRecord[] records = {new CsvRecord(), new CsvRecord()};
        for (int turn = 0; splitter.next(records[turn]); ) {
            if (!isEmpty(records[turn])) {
                action.accept(records[turn]);
                turn ^= 1;
            }
        }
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
        blocks.close();
    }
}
