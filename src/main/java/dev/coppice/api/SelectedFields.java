package dev.coppice.api;

import com.google.common.base.Splitter;
import dev.coppice.common.CoppiceException;
import dev.coppice.common.Names;
import dev.coppice.metadata.Column;
import dev.coppice.metadata.Schema;
import java.util.Set;
import java.util.stream.Collectors;

/** The top-level columns that a request asks for, by their folded names. None stands for all. */
record SelectedFields(Set<String> names) {
    static SelectedFields parse(String list) {
        return new SelectedFields(Splitter.on(',')
                .trimResults()
                .omitEmptyStrings()
                .splitToStream(list)
                .map(Names::fold)
                .collect(Collectors.toSet()));
    }

    boolean has(Column column) {
        return names.isEmpty() || names.contains(Names.fold(column.name()));
    }

    void checkAllIn(Schema schema) {
        for (String name : names) {
            if (schema.column(name).isEmpty()) {
                throw CoppiceException.invalid("selectedFields has " + name + ", which is not a top-level column");
            }
        }
    }
}
