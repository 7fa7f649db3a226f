package dev.coppice.api;

import com.google.common.io.BaseEncoding;
import java.nio.charset.StandardCharsets;
import java.util.List;
import java.util.function.Function;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import tools.jackson.databind.node.ObjectNode;

/**
 * One page of a list of resources. Its token holds the key of its last item, so whatever comes or goes between two
 * pages, no other item is missed or repeated.
 */
record ListPage(@Nullable Integer maxResults, @Nullable String pageToken) {
    private static final int MAX_ITEMS = 1000;
    private static final BaseEncoding TOKENS = BaseEncoding.base64Url().omitPadding();

    /** The key of the last item of the page before. Empty for the first page. */
    String after(String kind) {
        if (pageToken == null || pageToken.isEmpty()) {
            return "";
        }
        String text = TOKENS.canDecode(pageToken) ? new String(TOKENS.decode(pageToken), StandardCharsets.UTF_8) : "";
        if (!text.startsWith(kind)) {
            throw Wire.invalidValue("pageToken", pageToken);
        }
        return text.substring(kind.length());
    }

    /** @param all in the order of their keys */
    <T> ObjectNode of(
            String kind, String field, Stream<T> all, Function<T, String> key, Function<T, ObjectNode> describe) {
        String after = after(kind);
        int size = maxResults == null || maxResults <= 0 ? MAX_ITEMS : Math.min(maxResults, MAX_ITEMS);
        List<T> items = all.filter(item -> key.apply(item).compareTo(after) > 0)
                .limit(size + 1L)
                .toList();
        ObjectNode page = Wire.resource(kind);
        if (!items.isEmpty()) {
            page.putArray(field).addAll(items.stream().limit(size).map(describe).toList());
        }
        if (items.size() > size) {
            String last = kind + key.apply(items.get(size - 1));
            page.put("nextPageToken", TOKENS.encode(last.getBytes(StandardCharsets.UTF_8)));
        }
        return page;
    }
}
