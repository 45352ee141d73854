package io.jenkins.plugins.dbt.core.lineage;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import java.util.Map;
import org.junit.jupiter.api.Test;

class ConnectorMappingTest {
    @Test
    void readsLinesAsPeoplePasteThem() {
        assertThat(ConnectorMapping.parse("\uFEFFshopify :\u00A0Shop: EU\r\n\r\n# billing\r\nstripe.payments: Stripe"))
                .isEqualTo(Map.of("shopify", "Shop: EU", "stripe.payments", "Stripe"));
    }

    @Test
    void refusesALineWithoutAConnectorASecondLineForASourceAndEndlessText() {
        assertThatThrownBy(() -> ConnectorMapping.parse("shopify")).hasMessageContaining("\"shopify\" does not give");
        assertThatThrownBy(() -> ConnectorMapping.parse("a: b\na: c")).hasMessageContaining("\"a\" has two lines");
        assertThatThrownBy(() -> ConnectorMapping.parse("#".repeat(100_001))).hasMessageContaining("longer than");
    }
}
