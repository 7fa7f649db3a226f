package dev.coppice.console.transfer;

import com.google.common.base.Strings;
import dev.coppice.metadata.FileSource;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import java.util.stream.Collectors;
import org.springframework.util.MultiValueMap;

/** The values of the Create table dialog, which is drawn again from them while it is filled in. */
record NewTableForm(MultiValueMap<String, String> values) {
    /** The controls with this before their names are the options for reading files, by their names in SQL. */
    private static final String OPTION = "option.";

    /** Empty if it was not sent. */
    public String value(String name) {
        return Strings.nullToEmpty(values.getFirst(name));
    }

    boolean isEmptyTable() {
        return value("source").equals("empty");
    }

    boolean isUpload() {
        return value("source").equals("upload");
    }

    boolean isExternal() {
        return value("tableType").equals("external");
    }

    boolean hasFiles() {
        return !isEmptyTable() && !value(isUpload() ? "upload" : "uris").isBlank();
    }

    /** Differs for other files, and for the same ones when they are split another way. */
    String files() {
        return List.of(
                        value("source"),
                        isUpload() ? value("upload") : uris(),
                        value(OPTION + "format"),
                        value(OPTION + "field_delimiter"))
                .toString();
    }

    /** All that decides what a load does, which an answer to a question does not. */
    Map<String, List<String>> choices() {
        Map<String, List<String>> choices = new TreeMap<>(values);
        choices.remove("consent");
        return choices;
    }

    FileSource source() {
        Map<String, String> options = values.keySet().stream()
                .filter(name -> name.startsWith(OPTION) && !value(name).isEmpty())
                .collect(Collectors.toMap(name -> name.substring(OPTION.length()), this::value));
        return new FileSource(uris(), options);
    }

    private List<String> uris() {
        return value("uris")
                .lines()
                .map(String::strip)
                .filter(uri -> !uri.isEmpty())
                .toList();
    }
}
