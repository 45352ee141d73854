package io.jenkins.plugins.dbt.core.schedule;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

class DurationsTest {

    @ParameterizedTest
    @CsvSource({"90s, 1m30s", "2h30m, 2h30m", "' 2H 30M ', 2h30m", "7d, 168h"})
    void readsWhatPeopleWrite(String text, String formatted) {
        assertThat(Durations.format(Durations.parse(text, "It"))).isEqualTo(formatted);
    }

    @ParameterizedTest
    @ValueSource(strings = {"", "60", "0m", "-5m", "1.5h", "30m2h", "99999999999h"})
    void refusesWhatIsAmbiguousOrEmpty(String text) {
        assertThatThrownBy(() -> Durations.parse(text, "The timeout")).hasMessageStartingWith("The timeout cannot be");
    }
}
