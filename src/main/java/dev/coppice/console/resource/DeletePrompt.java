package dev.coppice.console.resource;

import dev.coppice.catalog.snapshot.DatasetContents;
import dev.coppice.common.Names;
import dev.coppice.console.Consent;
import dev.coppice.console.Formats;
import dev.coppice.metadata.Routine;
import dev.coppice.metadata.Table;
import dev.coppice.sql.statement.ObjectKind;
import java.util.ArrayList;
import java.util.Collection;
import java.util.List;
import java.util.TreeMap;
import java.util.stream.Collectors;

/**
 * Words all that goes with a table or a dataset, for its dialog to show and its request to check again.
 *
 * @param subject changes when anything in it is made or replaced
 */
record DeletePrompt(Object subject, String loss) {

    static DeletePrompt of(Table table) {
        return new DeletePrompt(table.key(), sentence(describe(table)));
    }

    static DeletePrompt of(DatasetContents contents) {
        Collection<Table> tables = contents.tables().values();
        Collection<Routine> routines = contents.routines().values();
        List<String> parts = new ArrayList<>();
        tables.stream()
                .collect(Collectors.groupingBy(ObjectKind::of, TreeMap::new, Collectors.counting()))
                .forEach((kind, count) -> parts.add(Formats.count(count, Names.fold(kind.sql()))));
        if (!routines.isEmpty()) {
            parts.add(Formats.count(routines.size(), "routine"));
        }
        if (tables.stream().anyMatch(table -> table.definition().hasFiles())) {
            parts.add(data(tables));
        }
        String id = Formats.shorten(contents.dataset().id().toString(), 200);
        return new DeletePrompt(
                List.of(
                        tables.stream().map(Table::key).toList(),
                        routines.stream().map(Routine::modified).toList()),
                sentence(parts.isEmpty() ? id + ", which is empty" : id + ", with its " + String.join(", ", parts)));
    }

    static String describe(Table table) {
        String id = Formats.shorten(table.id().toString(), 200);
        return table.definition().hasFiles()
                ? id + ", with its " + data(List.of(table))
                : "the " + Names.fold(ObjectKind.of(table).sql()) + " " + id + ", but not the data that it reads";
    }

    private static String data(Collection<Table> tables) {
        long rows = tables.stream().mapToLong(table -> table.files().rows()).sum();
        long bytes =
                tables.stream().mapToLong(table -> table.files().logicalBytes()).sum();
        return Formats.count(rows, "row") + " and " + Formats.bytes(bytes) + " of data";
    }

    private static String sentence(String what) {
        return "This deletes " + what + ".";
    }

    public String token() {
        return Consent.token(subject, loss);
    }

    void require(Consent consent) {
        consent.require(subject, loss);
    }
}
