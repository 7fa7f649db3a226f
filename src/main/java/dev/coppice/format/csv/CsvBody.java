package dev.coppice.format.csv;

import dev.coppice.bucket.SourceFile;
import dev.coppice.format.read.ReadAttempt;
import dev.coppice.format.read.ReadOptions;
import dev.coppice.format.read.TextBlocks;
import dev.coppice.format.read.TextRecords;
import java.util.ArrayDeque;
import java.util.Deque;
import java.util.Objects;
import java.util.concurrent.atomic.AtomicLong;
import java.util.concurrent.atomic.AtomicReference;
import java.util.function.BiConsumer;
import java.util.function.BooleanSupplier;
import java.util.function.Consumer;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/** The records of a CSV file that are rows of its table. One that holds anything is left out only by an option. */
final class CsvBody implements TextRecords<CsvRecord> {
    static final String UNITS = " looks like a row of units. Set skip_rows_after_header to 1 to leave it out";
    static final String TOTALS = " looks like a row of totals. Set skip_trailing_rows to 1 to leave it out";

    private static final Pattern TOTAL =
            Pattern.compile("(grand |sub-?)?totals?( \\(.*\\))?:?|sum:?", Pattern.CASE_INSENSITIVE);
    private static final long NO_LINE = Long.MAX_VALUE;

    private final SourceFile file;
    private final CsvLayout layout;
    private final ReadAttempt reading;
    private final ReadOptions.Csv options;
    private final boolean takesEmptyLines;
    private final TextBlocks.Quoting quoting;
    private final long footerLine;
    private final TextBlocks blocks;
    private final AtomicLong firstEmptyLine = new AtomicLong(NO_LINE);
    private final AtomicLong lastLine = new AtomicLong();
    private final AtomicLong lastTotalsLine = new AtomicLong(-1);
    private long leading;
    private long underHeader;

    /** @param takesEmptyLines whether a line with nothing on it is a row */
    CsvBody(SourceFile file, CsvLayout layout, boolean takesEmptyLines, ReadAttempt reading) {
        this.file = file;
        this.layout = layout;
        this.reading = reading;
        this.options = reading.options().csv();
        this.takesEmptyLines = takesEmptyLines;
        this.quoting = TextBlocks.Quoting.of(layout.delimiter(), reading);
        this.leading = layout.skipped();
        this.underHeader = Objects.requireNonNullElse(options.skipRowsAfterHeader(), 0L);
        this.footerLine = footerLine(Objects.requireNonNullElse(options.skipTrailingRows(), 0L));
        this.blocks = new TextBlocks(file, reading, quoting, layout.width());
    }

    /** Where the last so many rows that hold something begin. It takes a pass over the file. */
    private long footerLine(long rows) {
        if (rows == 0) {
            return NO_LINE;
        }
        Deque<Long> lines = new ArrayDeque<>();
        try (TextBlocks all = new TextBlocks(file, reading, quoting, 1)) {
            for (TextBlocks.Block block = all.next(); block != null; block = all.next()) {
                reading.progress().check();
                CsvSplitter splitter = new CsvSplitter(file, block, quoting);
                for (CsvRecord record = new CsvRecord(); splitter.next(record); ) {
                    if (record.extent() > 0 && lines.add(record.line()) && lines.size() > rows) {
                        lines.remove();
                    }
                }
            }
        }
        return lines.isEmpty() ? NO_LINE : lines.element();
    }

    /** The records above the table are counted, and so split, on this thread. */
    @Override
    public @Nullable Chunk<CsvRecord> nextChunk() {
        for (TextBlocks.Block block = blocks.next(); block != null; block = blocks.next()) {
            TextBlocks.Block whole = block;
            if (leading == 0 && underHeader == 0) {
                return new Chunk<>(block.rows(), action -> split(new CsvSplitter(file, whole, quoting), action));
            }
            CsvSplitter splitter = new CsvSplitter(file, block, quoting);
            for (CsvRecord record = new CsvRecord(); splitter.next(record); ) {
                if (leading > 0) {
                    leading--;
                } else if (record.extent() > 0) {
                    underHeader--;
                }
                if (leading == 0 && underHeader == 0) {
                    return new Chunk<>(block.rows(), action -> split(splitter, action));
                }
            }
        }
        return null;
    }

    @Override
    public void finish() {
        CsvHeader.Units units = layout.units();
        if (units != null) {
            note(units.line(), UNITS);
        }
        boolean mayBeLayout = reading.request().detect() || layout.width() == 1;
        if (mayBeLayout && firstEmptyLine.get() != NO_LINE && options.skipEmptyRows() == null) {
            note(firstEmptyLine.get(), " is empty, and is read as a row. Set skip_empty_rows to leave out such rows");
        }
        if (lastTotalsLine.get() == lastLine.get() && options.skipTrailingRows() == null) {
            note(lastLine.get(), TOTALS);
        }
    }

    private void note(long line, String remark) {
        reading.note("In " + file.name() + ", line " + line + remark + ".");
    }

    /**
     * Shows the observer each row that holds something, and whether it is the last.
     *
     * @param hasSeenEnough is asked before each chunk
     */
    void observe(BiConsumer<CsvRecord, Boolean> observer, BooleanSupplier hasSeenEnough) {
        AtomicReference<@Nullable CsvRecord> held = new AtomicReference<>();
        for (Chunk<CsvRecord> chunk = nextChunk(); chunk != null; chunk = nextChunk()) {
            if (hasSeenEnough.getAsBoolean()) {
                return;
            }
            chunk.split().accept(record -> {
                CsvRecord before = record.extent() == 0 ? null : held.getAndSet(record);
                if (before != null) {
                    observer.accept(before, false);
                }
            });
        }
        CsvRecord last = held.get();
        if (last != null) {
            observer.accept(last, true);
        }
        finish();
    }

    static boolean isTotals(CsvRecord record) {
        return record.filled()
                .limit(1)
                .anyMatch(first -> TOTAL.matcher(record.bare(first)).matches());
    }

    /** Two records take turns, so that the last one that held something is still whole. */
    private void split(CsvSplitter splitter, Consumer<CsvRecord> action) {
        CsvRecord[] records = {new CsvRecord(), new CsvRecord()};
        int turn = 0;
        while (splitter.next(records[turn]) && records[turn].line() < footerLine) {
            CsvRecord record = records[turn];
            if (record.extent() > 0) {
                action.accept(record);
                turn ^= 1;
            } else if (isRow(record)) {
                firstEmptyLine.accumulateAndGet(record.quotedFields() == 0 ? record.line() : NO_LINE, Math::min);
                action.accept(record);
            }
        }
        CsvRecord last = records[turn ^ 1];
        lastLine.accumulateAndGet(last.line(), Math::max);
        if (isTotals(last)) {
            lastTotalsLine.accumulateAndGet(last.line(), Math::max);
        }
    }

    private boolean isRow(CsvRecord empty) {
        if (layout.width() == 1 && empty.quotedFields() > 0) {
            return true;
        }
        boolean bareLine = empty.size() <= 1 && empty.quotedFields() == 0;
        return !Boolean.TRUE.equals(options.skipEmptyRows()) && (takesEmptyLines || !bareLine);
    }

    @Override
    public void close() {
        blocks.close();
    }
}
