/** The {@code dbtSchedule} trigger. It only holds configuration, so saving a job cannot lose or repeat a slot. */
package io.jenkins.plugins.dbt.trigger;
