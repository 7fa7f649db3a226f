package dev.coppice.transfer.read;

import de.siegmar.fastcsv.reader.AbstractBaseCsvCallbackHandler;
import de.siegmar.fastcsv.reader.CsvParseException;
import de.siegmar.fastcsv.reader.CsvReader;
import de.siegmar.fastcsv.reader.FieldMismatchStrategy;
import dev.coppice.model.CoppiceException;
import dev.coppice.model.Schema;
import dev.coppice.transfer.SourceFile;
import java.util.Arrays;
import java.util.Iterator;
import org.jspecify.annotations.Nullable;

/** Splits a CSV file into records, empty ones too. */
final class CsvSplitter implements TextRecords<CsvRecord> {
    private final SourceFile file;
    private final TextFile text;
    private final Fields fields;
    private final Iterator<CsvRecord> records;

    /** Where the delimiter is a mark and a space, the spaces around fields are only layout. */
    CsvSplitter(SourceFile file, String delimiter, Reading reading) {
        boolean padded = delimiter.matches("\\S ");
        this.file = file;
        this.text = new TextFile(file, reading);
        this.fields = new Fields(padded);
        this.records = CsvReader.builder()
                .fieldSeparator(padded ? delimiter.strip() : delimiter)
                .trimWhitespacesAroundQuotes(padded)
                .quoteCharacter(reading.options().csv().quote())
                .allowUnclosedQuote(false)
                .skipEmptyLines(false)
                .extraFieldStrategy(FieldMismatchStrategy.IGNORE)
                .missingFieldStrategy(FieldMismatchStrategy.IGNORE)
                .maxBufferSize(2 * TextFile.MAX_ROW_CHARACTERS)
                .build(fields, text)
                .iterator();
    }

    @Override
    public @Nullable CsvRecord next() {
        try {
            text.endRow();
            return records.hasNext() ? records.next() : null;
        } catch (CsvParseException e) {
            throw e.getCause() instanceof CoppiceException own
                    ? own
                    : fields.failure(
                            "A closing quote is missing, or there is text between it and the delimiter. Double any quote inside a "
                                    + "quoted field, or set quote to '' if the file quotes nothing.");
        }
    }

    @Override
    public void close() {
        text.close();
    }

    private final class Fields extends AbstractBaseCsvCallbackHandler<CsvRecord> {
        private final boolean padded;
        private @Nullable String[] values = new String[16];
        private int quotedFields;
        private int characters;

        Fields(boolean padded) {
            this.padded = padded;
        }

        @Override
        protected void handleField(int place, char[] buffer, int offset, int length, boolean quoted) {
            if (place > Schema.MAX_COLUMNS) {
                throw failure("A row can have at most " + Schema.MAX_COLUMNS + " fields.");
            }
            if (place == values.length) {
                values = Arrays.copyOf(values, place * 2);
            }
            String value = length == 0 ? "" : new String(buffer, offset, length);
            value = padded && !quoted ? value.strip() : value;
            values[place] = value.isEmpty() && !quoted ? null : value;
            quotedFields += quoted ? 1 : 0;
            characters += length;
        }

        @Override
        protected void handleEmpty() {
            values[0] = null;
        }

        @Override
        protected CsvRecord buildRecord() {
            CsvRecord record = new CsvRecord(
                    getStartingLineNumber(), Arrays.copyOf(values, getFieldCount()), quotedFields, characters);
            quotedFields = 0;
            characters = 0;
            return record;
        }

        CoppiceException failure(String problem) {
            return Reading.failure(file.name() + ", "
                    + new BadRow(getStartingLineNumber(), Integer.toString(getFieldCount() + 1), problem).getMessage());
        }
    }
}
