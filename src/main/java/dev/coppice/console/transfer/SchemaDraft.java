package dev.coppice.console.transfer;

import dev.coppice.console.schema.SchemaForm;
import dev.coppice.format.FilePreview;
import dev.coppice.format.MappedColumns;
import dev.coppice.format.option.FileFormat;
import dev.coppice.format.read.ColumnMapping;
import dev.coppice.format.read.ColumnNames;
import dev.coppice.metadata.Column;
import dev.coppice.metadata.Schema;
import dev.coppice.metadata.SchemaJson;
import dev.coppice.type.JsonText;
import java.util.List;
import java.util.Map;
import java.util.stream.IntStream;

/**
 * The schema in the Create table dialog, with the detected one that it was edited from.
 *
 * @param detected empty until files have been read
 * @param files those that were, as {@link NewTableForm#files()} tells them apart
 */
record SchemaDraft(SchemaForm form, Schema detected, String files, boolean csv) {

    static SchemaDraft blank() {
        return new SchemaDraft(SchemaForm.blank(), Schema.EMPTY, "", false);
    }

    static SchemaDraft of(NewTableForm sent) {
        String detected = sent.value("detectedSchema");
        return new SchemaDraft(
                SchemaForm.read(sent.values()),
                detected.isEmpty() ? Schema.EMPTY : SchemaJson.read(JsonText.parse(detected)),
                sent.value("detectedFiles"),
                Boolean.parseBoolean(sent.value("detectedCsv")));
    }

    public String detectedJson() {
        return SchemaJson.write(detected.columns()).toString();
    }

    private boolean wasDetected() {
        return !detected.columns().isEmpty();
    }

    /** Whether it belongs to other files than those now chosen. */
    boolean isStale(NewTableForm sent) {
        return wasDetected() && !files.equals(sent.files());
    }

    boolean isEdited() {
        return form.validSchema()
                .filter(schema -> schema.equals(detected)
                        && form.sources().entrySet().stream()
                                .allMatch(source -> source.getKey().equals(source.getValue())))
                .isEmpty();
    }

    /** Whether the user wrote it with no detected one to start from. */
    boolean isWritten() {
        return !wasDetected() && isEdited();
    }

    /** The schema to read the files by, as a load is given one; empty if they are read by detection. */
    Schema given() {
        return isWritten() ? form.toSchema() : Schema.EMPTY;
    }

    ColumnMapping mapping() {
        if (!wasDetected() || !isEdited()) {
            return ColumnMapping.NONE;
        }
        Schema edited = form.toSchema();
        Map<String, String> sources = form.sources();
        return ColumnMapping.of(
                detected, edited, csv && sources.isEmpty() ? ColumnMapping.byPosition(detected, edited) : sources);
    }

    /** After one more detection. Edits stay while the columns do, and the types that were left alone follow it. */
    SchemaDraft after(FilePreview found, String foundIn) {
        Schema now = found.schema();
        boolean isCsv = found.format() == FileFormat.CSV;
        if (!isEdited() || (wasDetected() && !areSame(detected.columns(), now.columns()))) {
            return new SchemaDraft(
                    SchemaForm.of(now, ColumnMapping.of(now, now, Map.of()).sources()), now, foundIn, isCsv);
        }
        ColumnMapping edits = (wasDetected() ? this : new SchemaDraft(form, now, foundIn, isCsv)).mapping();
        SchemaForm kept = edits.isNone() ? form : form.showing(new MappedColumns(edits, now).schema(), edits.sources());
        return new SchemaDraft(kept, now, foundIn, isCsv);
    }

    private static boolean areSame(List<Column> before, List<Column> now) {
        return before.size() == now.size()
                && IntStream.range(0, now.size())
                        .allMatch(place -> ColumnNames.isSame(
                                before.get(place).name(), now.get(place).name()));
    }
}
