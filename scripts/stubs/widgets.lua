---@meta _
-- Generated from the widgets' option tables: tests/lua/reference/reference_test.lua rewrites it.

---@class pw.ui.Options
---@field [integer] any
---@field enabled? any
---@field grow? any
---@field height? function|number
---@field id? function|string
---@field tooltip? function|string
---@field visible? any
---@field width? function|number

---@class pw.ui.button: pw.ui.Options
---@field active? any
---@field menu? function|table
---@field on_click? function|string
---@field primary? any
---@field undo? function|boolean

---@class pw.ui.choice: pw.ui.Options
---@field bind? function|table
---@field items? any
---@field on_change? function
---@field style? "auto"|"buttons"|"menu"|function
---@field undo? function|boolean
---@field value? any

---@class pw.ui.color: pw.ui.Options
---@field alpha? function|boolean
---@field bind? function|table
---@field on_change? function
---@field presets? any
---@field undo? function|boolean
---@field value? any

---@class pw.ui.column: pw.ui.Options

---@class pw.ui.dialog: pw.ui.Options
---@field on_key? function
---@field title? function|string

---@class pw.ui.grid: pw.ui.Options
---@field cell? function|number

---@class pw.ui.label: pw.ui.Options
---@field align? "left"|"center"|"right"|function
---@field color? any
---@field faint? any
---@field font? "sans"|"mono"|function
---@field size? function|number
---@field value? any

---@class pw.ui.legend: pw.ui.Options
---@field format? function
---@field names? function|table
---@field object? any
---@field unit? function|string

---@class pw.ui.list: pw.ui.Options
---@field bind? function|table
---@field checked? function
---@field color? function
---@field detail? function
---@field empty? function|string
---@field items? any
---@field menu? function
---@field on_activate? function
---@field on_change? function
---@field on_check? function
---@field on_drop? function
---@field on_select? function
---@field rows? function|number
---@field selected? function
---@field selection? function|table
---@field text? function
---@field undo? function|boolean
---@field value? any

---@class pw.ui.menu: pw.ui.Options
---@field open? function|table

---@class pw.ui.number: pw.ui.Options
---@field bind? function|table
---@field decimals? function|number
---@field live? function|boolean
---@field max? function|number
---@field min? function|number
---@field on_change? function
---@field on_submit? function
---@field placeholder? function|string
---@field step? function|number
---@field undo? function|boolean
---@field unit? function|string
---@field value? any

---@class pw.ui.panel: pw.ui.Options
---@field margin? function|number
---@field side? "top_right"|"top_left"|"bottom_left"|"bottom_right"|"left"|"right"|"center"|function
---@field title? function|string

---@class pw.ui.plot: pw.ui.Options
---@field colors? function|table
---@field empty? function|string
---@field marker? function|number
---@field names? function|table
---@field on_pick? function
---@field undo? function|boolean
---@field unit? function|string
---@field x? any
---@field x_range? any
---@field x_unit? function|string
---@field y? any
---@field y_range? any

---@class pw.ui.progress: pw.ui.Options
---@field value? function|number

---@class pw.ui.row: pw.ui.Options

---@class pw.ui.section: pw.ui.Options
---@field open? function|boolean
---@field title? function|string

---@class pw.ui.separator: pw.ui.Options

---@class pw.ui.slider: pw.ui.Options
---@field bind? function|table
---@field decimals? function|number
---@field format? function
---@field max? function|number
---@field min? function|number
---@field on_change? function
---@field step? function|number
---@field undo? function|boolean
---@field unit? function|string
---@field value? any

---@class pw.ui.spacer: pw.ui.Options

---@class pw.ui.status: pw.ui.Options

---@class pw.ui.text: pw.ui.Options
---@field bind? function|table
---@field live? function|boolean
---@field on_change? function
---@field on_submit? function
---@field placeholder? function|string
---@field undo? function|boolean
---@field validate? function
---@field value? any

---@class pw.ui.tile: pw.ui.Options
---@field aspect? function|number
---@field menu? function|table
---@field on_click? function|string
---@field picture? function|string|pw.View
---@field text? function|string
---@field undo? function|boolean

---@class pw.ui.toggle: pw.ui.Options
---@field bind? function|table
---@field on_change? function
---@field undo? function|boolean
---@field value? any

---@class pw.ui.toolbar: pw.ui.Options

---@class pw.ui.tree: pw.ui.Options
---@field bind? function|table
---@field checked? function
---@field children? function
---@field color? function
---@field detail? function
---@field empty? function|string
---@field items? any
---@field key? function
---@field menu? function
---@field on_activate? function
---@field on_change? function
---@field on_check? function
---@field on_drop? function
---@field on_select? function
---@field open? function|number
---@field parent_of? function
---@field rows? function|number
---@field selected? function
---@field selection? function|table
---@field text? function
---@field undo? function|boolean
---@field value? any

---@class pw.ui.vector: pw.ui.Options
---@field bind? function|table
---@field decimals? function|number
---@field max? function|number
---@field min? function|number
---@field on_change? function
---@field size? function|number
---@field step? function|number
---@field undo? function|boolean
---@field unit? function|string
---@field value? any

---@class pw.ui.view: pw.ui.Options
