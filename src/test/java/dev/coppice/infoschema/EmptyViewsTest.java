package dev.coppice.infoschema;

import static org.assertj.core.api.Assertions.assertThat;

import dev.coppice.infoschema.MetadataView.Qualifier;
import dev.coppice.testing.TestWarehouse;
import java.util.List;
import org.junit.jupiter.api.Test;

/** A view's columns are parsed only when it is read, so a slip in one would otherwise wait for a user. */
class EmptyViewsTest {
    @Test
    void eachCanBeRead() {
        TestWarehouse warehouse = TestWarehouse.fresh();
        List<MetadataView<?>> views = EmptyViews.all();
        assertThat(views).extracting(MetadataView::name).contains("RESERVATIONS", "RESERVATIONS_BY_PROJECT");
        for (MetadataView<?> view : views) {
            String place = view.qualifier() == Qualifier.REGION ? "`region-us`" : "d";
            assertThat(warehouse
                            .run("SELECT * FROM " + place + ".INFORMATION_SCHEMA." + view.name())
                            .lines())
                    .as(view.name())
                    .isEmpty();
        }
    }
}
