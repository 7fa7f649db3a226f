package dev.coppice.console.schema;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.coppice.metadata.Schema;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.Test;

class SchemaFormTest {

    @Test
    void losesNothingBetweenRowsAndText() {
        Schema schema = new SchemaForm(List.of(), """
                [{"name": "price", "type": "NUMERIC", "precision": "5", "scale": "2", "defaultValueExpression": "1"},
                 {"name": "items", "type": "RECORD", "mode": "REPEATED", "description": "Sold", "fields": [
                   {"name": "box", "type": "RECORD", "fields": [{"name": "code", "type": "STRING", "mode": "REQUIRED"}]}]}]""").toSchema();
        SchemaForm rows = SchemaForm.of(schema, Map.of("price", "cost", "items", "lines", "items.box", "lines.crate"));
        assertThat(rows.rows())
                .extracting(SchemaForm.Row::name)
                .containsExactly("price", "items", "items.box", "items.box.code");
        assertThat(rows.adding().toSchema()).isEqualTo(schema);
        assertThat(rows.switched().switched().toSchema()).isEqualTo(schema);
        assertThat(rows.switched().switched().sources()).hasSize(3).isEqualTo(rows.sources());
        assertThat(rows.removing(2).rows()).extracting(SchemaForm.Row::name).containsExactly("price", "items");
        assertThatThrownBy(new SchemaForm(rows.rows().subList(2, 4), null)::toSchema)
                .hasMessage("The field items.box needs a RECORD named items above it.");
    }

    @Test
    void namesTheLineOfBrokenJson() {
        assertThatThrownBy(new SchemaForm(List.of(), "[\n{name}]")::toSchema)
                .hasMessageStartingWith("The schema is not valid JSON in line 2");
    }
}
