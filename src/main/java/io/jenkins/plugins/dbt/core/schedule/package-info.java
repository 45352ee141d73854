/** Cron lines and their slots, and the schedules that wait for data. */
package io.jenkins.plugins.dbt.core.schedule;
