; What a claim may use besides SMT-LIB. As in a claim, a numeral is a Whole: a signed bit vector so
; wide that no sum or difference of two operands overflows.

(define-fun power-of-two ((n Whole)) Whole (bvshl 1 n))
(define-fun bit ((x Whole) (index Whole)) Whole (bvand (bvashr x index) 1))
(define-fun low-bits ((x Whole) (count Whole)) Whole (bvand x (bvsub (power-of-two count) 1)))
(define-fun between ((x Whole) (low Whole) (high Whole)) Bool (and (bvsle low x) (bvsle x high)))
(define-fun clamp ((x Whole) (low Whole) (high Whole)) Whole
  (ite (bvslt x low) low (ite (bvsgt x high) high x)))

; The limits of an integer of so many bits, signed if T is.
(define-fun smallest-in ((count Whole)) Whole
  (ite is-signed (bvneg (power-of-two (bvsub count 1))) 0))
(define-fun largest-in ((count Whole)) Whole
  (bvadd (smallest-in count) (bvsub (power-of-two count) 1)))

; The number in those limits that has the same low bits as x.
(define-fun extend ((x Whole) (count Whole)) Whole
  (let ((low (low-bits x count)))
    (ite (bvsgt low (largest-in count)) (bvsub low (power-of-two count)) low)))

(define-fun is-field ((offset Whole) (count Whole)) Bool
  (and (between offset 0 width) (between count 0 (bvsub width offset))))
