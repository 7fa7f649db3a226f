package dev.coppice.format.csv;

import de.siegmar.fastcsv.reader.AbstractBaseCsvCallbackHandler;
import de.siegmar.fastcsv.reader.CsvParseException;
import de.siegmar.fastcsv.reader.CsvReader;
import de.siegmar.fastcsv.reader.FieldMismatchStrategy;
import dev.coppice.bucket.SourceFile;
import dev.coppice.common.CoppiceException;
import dev.coppice.format.read.BadRow;
import dev.coppice.format.read.ReadAttempt;
import dev.coppice.format.read.TextBlocks;
import dev.coppice.metadata.Schema;
import java.io.StringReader;
import java.util.Iterator;

/** Splits a block of a CSV file into records, empty ones too. */
final class CsvSplitter {
    private final SourceFile file;
    private final long linesBefore;
    private final Fields fields;
    private final Iterator<CsvRecord> records;

    CsvSplitter(SourceFile file, TextBlocks.Block block, TextBlocks.Quoting quoting) {
        this.file = file;
        this.linesBefore = block.firstLine() - 1;
        this.fields = new Fields(quoting.padded());
        this.records = CsvReader.builder()
                .fieldSeparator(quoting.delimiter())
                .trimWhitespacesAroundQuotes(quoting.padded())
                .quoteCharacter(quoting.quote())
                .allowUnclosedQuote(false)
                .skipEmptyLines(false)
                .extraFieldStrategy(FieldMismatchStrategy.IGNORE)
                .missingFieldStrategy(FieldMismatchStrategy.IGNORE)
                .maxBufferSize(2 * TextBlocks.MAX_ROW_CHARACTERS)
                .build(fields, new StringReader(block.text()))
                .iterator();
    }

    /** Fills the record with the next one, and says whether there was one. */
    boolean next(CsvRecord record) {
        try {
            fields.record = record;
            return records.hasNext() && records.next() == record;
        } catch (CsvParseException e) {
            throw e.getCause() instanceof CoppiceException own
                    ? own
                    : fields.failure(
                            "A closing quote is missing, or there is text between it and the delimiter. Double any quote inside a "
                                    + "quoted field, or set quote to '' if the file quotes nothing.");
        }
    }

    private final class Fields extends AbstractBaseCsvCallbackHandler<CsvRecord> {
        private final boolean padded;
        private CsvRecord record = new CsvRecord();

        Fields(boolean padded) {
            this.padded = padded;
        }

        @Override
        protected void handleField(int place, char[] buffer, int offset, int length, boolean quoted) {
            if (place > Schema.MAX_COLUMNS) {
                throw failure("A row can have at most " + Schema.MAX_COLUMNS + " fields.");
            }
            int from = offset;
            int to = offset + length;
            while (padded && !quoted && from < to && Character.isWhitespace(buffer[from])) {
                from++;
            }
            while (padded && !quoted && from < to && Character.isWhitespace(buffer[to - 1])) {
                to--;
            }
            record.add(buffer, from, to - from, quoted);
        }

        @Override
        protected void handleBegin(long line) {
            record.start(linesBefore + line);
        }

        @Override
        protected void handleEmpty() {
            record.add(record.text(), 0, 0, false);
        }

        @Override
        protected CsvRecord buildRecord() {
            return record;
        }

        CoppiceException failure(String problem) {
            return ReadAttempt.failure(file.name() + ", "
                    + new BadRow(linesBefore + getStartingLineNumber(), Integer.toString(getFieldCount() + 1), problem)
                            .getMessage());
        }
    }
}
