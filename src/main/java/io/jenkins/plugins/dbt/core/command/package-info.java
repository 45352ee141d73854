/** dbt's command lines as values, with their options and the slot's window. Nothing here touches the disk. */
package io.jenkins.plugins.dbt.core.command;
