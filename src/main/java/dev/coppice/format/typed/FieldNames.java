package dev.coppice.format.typed;

import dev.coppice.bucket.SourceFile;
import dev.coppice.common.Names;
import dev.coppice.format.read.ColumnNames;
import dev.coppice.type.StructType;
import java.util.Arrays;
import java.util.HashSet;
import java.util.List;
import java.util.Set;
import java.util.function.Predicate;
import java.util.stream.Collectors;

/** What the fields of a file with a schema are called in a table. */
public final class FieldNames {
    private FieldNames() {}

    public static String of(String name) {
        return Names.isColumn(name) ? name : ColumnNames.clean(name);
    }

    /**
     * A distinct name for each field. Where two would get the same, it goes to one that is spelled as the table spells
     * it, or else needs no cleaning, so that their order in a file does not matter.
     */
    public static List<String> of(List<String> inFile, StructType known) {
        Set<String> spelled =
                known.fields().stream().map(StructType.Field::name).collect(Collectors.toSet());
        String[] names = new String[inFile.size()];
        Set<String> taken = new HashSet<>();
        ColumnNames distinct = new ColumnNames();
        for (Predicate<String> rank : List.<Predicate<String>>of(spelled::contains, Names::isColumn)) {
            for (int i = 0; i < names.length; i++) {
                String name = inFile.get(i);
                if (rank.test(name) && taken.add(Names.fold(name))) {
                    names[i] = distinct.claim(name);
                }
            }
        }
        Arrays.setAll(names, i -> names[i] == null ? distinct.claim(of(inFile.get(i))) : names[i]);
        return List.of(names);
    }

    /** A given schema must not lose a file's columns silently. */
    public static String leftOut(SourceFile file, String column) {
        return "The column " + column + " of " + file.name() + " is not in the schema, and is left out.";
    }
}
