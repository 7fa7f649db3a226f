package dev.coppice.api;

import java.util.List;
import java.util.function.Function;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import tools.jackson.databind.node.ObjectNode;

/** One page of a list of resources. Its token is the offset of the next. */
record ListPage(@Nullable Integer maxResults, @Nullable Long pageToken) {
    private static final int MAX_ITEMS = 1000;

    <T> ObjectNode of(String kind, String field, Stream<T> all, Function<T, ObjectNode> describe) {
        long start = pageToken == null ? 0 : Math.max(0, pageToken);
        int size = maxResults == null || maxResults <= 0 ? MAX_ITEMS : Math.min(maxResults, MAX_ITEMS);
        List<T> items = all.skip(start).limit(size + 1L).toList();
        ObjectNode page = Wire.resource(kind);
        if (!items.isEmpty()) {
            page.putArray(field).addAll(items.stream().limit(size).map(describe).toList());
        }
        return items.size() > size ? page.put("nextPageToken", Wire.number(start + size)) : page;
    }
}
