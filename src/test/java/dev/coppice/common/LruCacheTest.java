package dev.coppice.common;

import static org.assertj.core.api.Assertions.assertThat;

import com.github.benmanes.caffeine.cache.Caffeine;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;

class LruCacheTest {
    @Test
    void newEntriesDisplacePopularOnes() {
        LruCache<Integer, String> cache = new LruCache<>(100);
        for (int key = 0; key < 100; key++) {
            cache.put(key, "popular");
            for (int read = 0; read < 5; read++) {
                assertThat(cache.find(key)).isPresent();
            }
        }
        IntStream.range(100, 200).forEach(key -> cache.put(key, "new"));
        assertThat(IntStream.range(0, 200).filter(key -> cache.find(key).isPresent()))
                .containsExactlyElementsOf(IntStream.range(100, 200).boxed().toList());
    }

    @Test
    void aHeavyEntryDisplacesTheLeastRecentlyUsed() {
        LruCache<String, Integer> cache = new LruCache<>(Caffeine.newBuilder(), 10, (key, weight) -> weight);
        cache.put("a", 3);
        cache.put("b", 3);
        assertThat(cache.put("c", 3)).isEmpty();
        assertThat(cache.find("a")).contains(3);
        assertThat(cache.put("d", 7)).containsExactly("b", "c");
    }
}
