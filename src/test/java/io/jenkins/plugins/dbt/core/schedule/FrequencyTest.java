package io.jenkins.plugins.dbt.core.schedule;

import static org.assertj.core.api.Assertions.assertThat;

import java.time.Instant;
import java.time.ZoneOffset;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class FrequencyTest {
    @ParameterizedTest
    @CsvSource(delimiter = '|', textBlock = """
            * * * * *          | Every minute
            */15 * * * *       | Every 15 minutes
            5,35 * * * *       | Every 30 minutes
            */7 * * * *        | 9 times an hour
            @hourly            | Hourly
            5,20 * * * *       | Hourly at :05 and :20
            0 */6 * * *        | Every 6 hours
            30 1-23/2 * * *    | Every 2 hours from 01:30
            0 */5 * * *        | 5 times a day
            0 9-17 * * 1-5     | Hourly from 09:00 to 17:00 on weekdays
            */20 9-10 * * *    | Every 20 minutes from 09:00 to 10:40
            @daily             | Daily at 00:00
            0 6,12,18 * * *    | Daily at 06:00, 12:00 and 18:00
            0 6 * * SAT,SUN    | At 06:00 on weekends
            0 6 * * 0,1        | At 06:00 on Mondays and Sundays
            @monthly           | At 00:00 on day 1 of the month
            0 0 1-7 1,7 *      | At 00:00 on days 1 to 7 of the month in January and July
            0 0 */10 * *       | At 00:00 on 4 days of the month
            0 0 1,15 * MON     | At 00:00 on days 1 and 15 of the month and on Mondays
            0 0 1-31 * MON     | Daily at 00:00
            """)
    void saysHowOftenALineFires(String cron, String words) {
        assertThat(Timetable.parse(cron, null, "").inWords()).isEqualTo(words);
    }

    @Test
    void joinsLinesAndGivesTheTimeThatHStandsFor() {
        Timetable timetable = Timetable.parse("H 3 * * 1\n@daily\n0 0 * * *", "UTC", "seed");
        int minute = timetable
                .next(Instant.parse("2027-01-04T01:00:00Z"))
                .atZone(ZoneOffset.UTC)
                .getMinute();

        assertThat(timetable.inWords()).isEqualTo("At 03:%02d on Mondays; Daily at 00:00", minute);
    }
}
